import { spawnSync } from 'node:child_process'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** Writes `files` to `.cache/<name>`, and returns what the type checker says of them against today's source. */
export function typeErrors(name: string, files: Record<string, string>, compilerOptions = {}): string {
  const folder = join('.cache', name)
  const config = {
    extends: '../../tsconfig.json',
    compilerOptions: { moduleDetection: 'force', ...compilerOptions },
    include: [],
    files: Object.keys(files).filter((file) => /\.tsx?$/.test(file)),
  }
  rmSync(folder, { recursive: true, force: true })
  for (const [file, text] of Object.entries({ ...files, 'tsconfig.json': JSON.stringify(config) })) {
    mkdirSync(dirname(join(folder, file)), { recursive: true })
    writeFileSync(join(folder, file), text)
  }
  // Each further thread would check the libraries' types again, while other tests want the cores.
  const command = `npx tsc -p ${folder} --singleThreaded`
  const { stdout, stderr, status } = spawnSync(command, { shell: true, encoding: 'utf8' })
  return status === 0 ? '' : `tsc ended with ${status}.\n${stdout}${stderr}`
}
