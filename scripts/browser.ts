import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium, type LaunchOptions } from 'playwright'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe']

const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
]

const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
]

const DRIVERS: Record<string, string[]> = {
  swiftshader: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  llvmpipe: ['--use-angle=gl-egl', '--ignore-gpu-blocklist'],
  hardware: ['--enable-gpu', '--ignore-gpu-blocklist'],
}

/** A software driver is slow at drawing the page around a canvas. Chromium's own compositor is not. */
export const CHEAP_PAGE_FLAGS = ['--disable-gpu-compositing', '--disable-gpu-rasterization']

/**
 * Has ANGLE build every pipeline from its one cache. SwiftShader then keeps the machine code of a shader that the
 * context has run before, even in a program that has since been deleted.
 */
export const KEEP_COMPILED_FLAG =
  '--disable-angle-features=warmUpPipelineCacheAtLink,supportsGraphicsPipelineLibrary'

/** Software WebGPU. Without the Vulkan flags, the device is lost once a canvas presents. */
export const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-webgpu-adapter=swiftshader',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
]

export const NO_BROWSER =
  'No Chromium found: run `npx playwright install chromium`, or set CHROMIUM_PATH to a Chrome or Chromium.'

/** The WebGL driver that tests and benchmarks run on, chosen by the GL environment variable. */
export const driver: string = process.env.GL ?? 'swiftshader'

/** Leaves out npm's own folders: the `geckodriver` there is a script that downloads the real one. */
function onPath(names: string[]): string[] {
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
  return names.flatMap((name) => folders.map((folder) => join(folder, name)))
}

/** The file that the environment variable `setting` names, or else the first of `places` that exists. */
function find(setting: string, places: string[]): string | undefined {
  const chosen = process.env[setting]
  return (chosen ? [chosen] : places).find((place) => existsSync(place))
}

export function findChromium(): string | undefined {
  return find('CHROMIUM_PATH', [...onPath(NAMES), ...USUAL_PLACES, chromium.executablePath()])
}

/** Throws where either is missing, since WebdriverIO would then download one unasked. */
export function findFirefox(): { firefox: string; geckodriver: string } {
  const firefox = find('FIREFOX_PATH', onPath(['firefox', 'firefox-esr']))
  const geckodriver = find('GECKODRIVER_PATH', onPath(['geckodriver']))
  if (firefox && geckodriver) return { firefox, geckodriver }
  throw new Error('Put Firefox and geckodriver on PATH, or set FIREFOX_PATH and GECKODRIVER_PATH.')
}

export function launchOptions(...extraFlags: string[]): LaunchOptions {
  const flags = DRIVERS[driver]
  if (!flags) throw new Error(`GL is "${driver}"; use one of ${Object.keys(DRIVERS).join(', ')}.`)
  return { executablePath: findChromium(), args: [...flags, ...OFFLINE, ...extraFlags] }
}
