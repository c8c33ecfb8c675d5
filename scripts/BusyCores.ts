import { basename } from 'node:path'
import { BaseSequencer, type TestSpecification } from 'vitest/node'

function turnOf({ moduleId }: TestSpecification): number {
  // These mostly wait for frames and input, so they go while the Node tests and the stories can use the cores.
  if (moduleId.endsWith('.browser.test.tsx')) return 0
  // Until Vitest has timed the files it starts the largest first, and these are the smallest and take longest.
  return basename(moduleId).startsWith('contract.') ? 1 : 2
}

/** Orders test files so that no core is left idle towards the end of a run. */
export class BusyCores extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => turnOf(a) - turnOf(b))
  }
}
