import { exec, spawn } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import manifest from '../../package.json'

const TOOLS = ['vite', 'three-mesh-bvh', '@types/react', '@types/react-dom', '@types/three']

/** A user's shell: with none of the settings that npm and Vitest pass to their children. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(NODE_ENV|VITEST|npm_package|npm_config_local)/.test(name),
    ),
  ),
  NO_COLOR: '1',
}

/** Resolves to what the command prints, or rejects with it. */
export function run(command: string, cwd = '.'): Promise<string> {
  return new Promise((resolve, reject) => {
    exec(command, { cwd, env }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    )
  })
}

const lockedVersion = (name) => JSON.parse(readFileSync(`node_modules/${name}/package.json`, 'utf8')).version

/** A copy of the small Vite app beside this file, with the package installed as a user would. */
export class InstalledApp {
  constructor(readonly folder: string) {}

  /** `source` is whatever npm takes in place of a version. */
  async install(source: string) {
    cpSync('test/package/app', this.folder, { recursive: true })
    const others = [...Object.keys(manifest.peerDependencies), ...TOOLS].map((name) => [
      name,
      lockedVersion(name),
    ])
    const dependencies = { ...Object.fromEntries(others), [manifest.name]: source }
    this.write('package.json', JSON.stringify({ private: true, type: 'module', dependencies }))
    await this.run('npm install --prefer-offline --no-audit --no-fund')
  }

  run(command: string) {
    return run(command, this.folder)
  }

  write(file: string, content: string | Uint8Array) {
    writeFileSync(join(this.folder, file), content)
  }

  /** Resolves to the text of every script of a production build. */
  async build() {
    await this.run('npx vite build')
    const assets = join(this.folder, 'dist/assets')
    return readdirSync(assets).map((name) => readFileSync(join(assets, name), 'utf8'))
  }

  /** Resolves to the address of a server, which stops when the test ends. */
  async serve(mode: 'dev' | 'production'): Promise<string> {
    if (mode === 'production') await this.build()
    const vite = ['node_modules/vite/bin/vite.js', mode === 'dev' ? 'dev' : 'preview']
    const server = spawn(process.execPath, [...vite, '--host=127.0.0.1', '--port=0'], {
      cwd: this.folder,
      env,
    })
    const stopped = new Promise((resolve) => server.on('exit', resolve))
    onTestFinished(async () => {
      server.kill()
      await stopped
    })
    let log = ''
    server.stderr.on('data', (text) => (log += text))
    return new Promise((resolve, reject) => {
      server.stdout.on('data', (text) => {
        const address = /http:\/\/127\.0\.0\.1:\d+\//.exec((log += text))
        if (address) resolve(address[0])
      })
      void stopped.then(() => reject(new Error(log)))
    })
  }
}
