import { PickError } from '../../units/PickError.ts'
import type { Scope } from './Scope.ts'

/** Resolves once the scope's current surface has drawn a frame. */
export function whenDrawn(scope: Scope, unmounted: AbortSignal, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const unsubscribe = scope.subscribe(check)
    unmounted.addEventListener('abort', check)
    signal?.addEventListener('abort', check)
    check()

    function check(): void {
      if (unmounted.aborted)
        reject(new PickError('disposed', 'The component was removed before the canvas drew.'))
      else if (signal?.aborted)
        reject(new PickError('aborted', 'The pick was aborted.', { cause: signal.reason }))
      else if (scope.current()?.drawn) resolve()
      else return
      unsubscribe()
      unmounted.removeEventListener('abort', check)
      signal?.removeEventListener('abort', check)
    }
  })
}
