import { once } from 'node:events'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { onTestFinished } from 'vitest'

/** The origin of a server that lasts for the test. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1')
  onTestFinished(() => server.close().closeAllConnections())
  await once(server, 'listening')
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

/** Serves one file, and counts the requests and the bytes sent. */
export async function serveFile(bytes: Uint8Array, { ranges = true } = {}) {
  const sent = { requests: 0, bytes: 0 }
  const origin = await serve((request, response) => {
    const [, first, last] = (ranges && /bytes=(\d+)-(\d+)/.exec(request.headers.range ?? '')) || []
    const part = first ? bytes.subarray(Number(first), Number(last) + 1) : bytes
    sent.requests++
    sent.bytes += part.length
    if (part.length === 0) return response.writeHead(416).end()
    const range = `bytes ${first}-${Number(first) + part.length - 1}/${bytes.length}`
    response.writeHead(first ? 206 : 200, {
      'Content-Length': part.length,
      ...(first && { 'Content-Range': range }),
    })
    response.end(part)
  })
  return { url: `${origin}/dem.tif`, sent }
}
