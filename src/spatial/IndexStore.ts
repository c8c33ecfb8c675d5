import type { LiveIndex } from './LiveIndex.ts'

/** Finds or makes the index of a geometry or a mesh, and frees it when that is disposed. */
export class IndexStore<Index extends LiveIndex> {
  private readonly owners = new WeakMap<object, Map<number, Index>>()
  private readonly free = ({ target }: { target: Owner }): void => {
    target.removeEventListener('dispose', this.free)
    this.owners.get(target)?.forEach((index) => index.release())
    this.owners.delete(target)
  }

  get(owner: Owner, key: number, create: () => Index): Index {
    let indexes = this.owners.get(owner)
    if (!indexes) {
      this.owners.set(owner, (indexes = new Map()))
      owner.addEventListener('dispose', this.free)
    }
    let index = indexes.get(key)
    if (!index) indexes.set(key, (index = create()))
    return index
  }
}

/** A geometry or a mesh. */
interface Owner {
  addEventListener(type: 'dispose', listener: (event: { target: Owner }) => void): void
  removeEventListener(type: 'dispose', listener: (event: { target: Owner }) => void): void
}
