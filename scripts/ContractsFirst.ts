import { basename } from 'node:path'
import { BaseSequencer, type TestSpecification } from 'vitest/node'

const isContract = ({ moduleId }: TestSpecification): number =>
  Number(basename(moduleId).startsWith('contract.'))

/**
 * Until Vitest has timed the files, it starts the largest first. Those of the picker's contract are the smallest and
 * take longest, so they would end the run with a core idle.
 */
export class ContractsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => isContract(b) - isContract(a))
  }
}
