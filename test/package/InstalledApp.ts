import { exec, spawn } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Page } from 'playwright'
import { onTestFinished } from 'vitest'
import { openPage } from '../support/openPage.ts'
import { VIEWPORT } from './jobs.ts'

export const MODES = ['dev', 'production'] as const
type Mode = (typeof MODES)[number]

/** A user's shell: with none of the settings that npm and Vitest pass to their children. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(NODE_ENV|VITEST|npm_package|npm_config_local)/.test(name),
    ),
  ),
  NO_COLOR: '1',
  NEXT_TELEMETRY_DISABLED: '1',
}

/** Resolves to what the command prints, or rejects with it. */
export function run(command: string, cwd = '.'): Promise<string> {
  return new Promise((resolve, reject) => {
    exec(command, { cwd, env }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    )
  })
}

/** `name@version` for each package, in the version that this project is tested with. */
export const locked = (...names: string[]): string[] =>
  names.map(
    (name) => `${name}@${JSON.parse(readFileSync(`node_modules/${name}/package.json`, 'utf8')).version}`,
  )

/** A small app outside the checkout, into which packages are installed as a user would. */
export class InstalledApp {
  constructor(readonly folder: string) {
    this.write('package.json', JSON.stringify({ private: true, type: 'module' }))
  }

  /** Takes whatever `npm install` does. */
  install(...packages: string[]) {
    return this.run(`npm install --prefer-offline --no-audit --no-fund "${packages.join('" "')}"`)
  }

  /** Lays the files of a folder beside this one over the app. */
  copy(template: string) {
    cpSync(join('test/package', template), this.folder, { recursive: true })
  }

  run(command: string) {
    return run(command, this.folder)
  }

  has(file: string) {
    return existsSync(join(this.folder, file))
  }

  write(file: string, content: string | Uint8Array) {
    mkdirSync(dirname(join(this.folder, file)), { recursive: true })
    writeFileSync(join(this.folder, file), content)
  }

  /** Resolves to the text of every asset of Vite's production build. */
  async build(flags = '') {
    await this.run(`npx vite build ${flags}`)
    const assets = join(this.folder, 'dist/assets')
    return readdirSync(assets).map((name) => readFileSync(join(assets, name), 'utf8'))
  }

  /** Resolves to each module of which a production build holds any part. */
  async bundledModules(): Promise<{ path: string; text: string }[]> {
    const maps = (await this.build('--sourcemap')).filter((file) => file.startsWith('{"version"'))
    return maps
      .map((map) => JSON.parse(map))
      .flatMap(({ sources, sourcesContent }) => sources.map((path, i) => ({ path, text: sourcesContent[i] })))
  }

  /** Builds the app, and resolves to the scripts that a browser downloads while `visit` uses the page at `site`. */
  async downloadedScripts(visit: (page: Page, site: string) => Promise<void>) {
    await this.build('--sourcemap=hidden')
    const site = await this.startVite('preview')
    const page = await openPage(site, { viewport: VIEWPORT })
    const files = new Set<string>()
    page.on('request', (request) => {
      if (request.url().endsWith('.js')) files.add(new URL(request.url()).pathname)
    })
    await visit(page, site)
    await page.close()
    const read = (file: string) => readFileSync(join(this.folder, 'dist', file), 'utf8')
    return [...files].map((file) => ({
      text: read(file),
      modules: this.has(`dist${file}.map`) ? (JSON.parse(read(`${file}.map`)).sources as string[]) : [],
    }))
  }

  /** Resolves to the address of a Vite server, which stops when the test ends. */
  async serveWithVite(mode: Mode): Promise<string> {
    if (mode === 'production') await this.build()
    return this.startVite(mode === 'dev' ? 'dev' : 'preview')
  }

  async serveWithNext(mode: Mode): Promise<string> {
    if (mode === 'production') await this.run('npx next build')
    const command = mode === 'dev' ? 'dev' : 'start'
    return this.serve('node_modules/next/dist/bin/next', command, '--hostname=127.0.0.1', '--port=0')
  }

  private startVite(command: 'dev' | 'preview'): Promise<string> {
    return this.serve('node_modules/vite/bin/vite.js', command, '--host=127.0.0.1', '--port=0')
  }

  private serve(...command: string[]): Promise<string> {
    const server = spawn(process.execPath, command, { cwd: this.folder, env })
    const stopped = new Promise((resolve) => server.on('exit', resolve))
    onTestFinished(async () => {
      server.kill()
      await stopped
    })
    let log = ''
    server.stderr.on('data', (text) => (log += text))
    return new Promise((resolve, reject) => {
      server.stdout.on('data', (text) => {
        const address = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec((log += text))
        if (address) resolve(`${address[0]}/`)
      })
      void stopped.then(() => reject(new Error(log)))
    })
  }
}
