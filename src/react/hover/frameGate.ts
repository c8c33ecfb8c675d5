import { addAfterEffect } from '@react-three/fiber'

interface FrameGate {
  /** Asks for a run in the coming frame, without making R3F draw one. */
  request(): void
  /** While true, every frame that R3F draws is followed by a run. */
  follow(on: boolean): void
  stop(): void
}

/** Runs `work` at most once a frame, however often it is asked for. */
export function createFrameGate(work: () => void): FrameGate {
  let requested = 0
  let lastTime: number | undefined
  let unfollow: (() => void) | undefined

  function run(time: number): void {
    if (time === lastTime) return request()
    cancel()
    lastTime = time
    work()
  }

  function request(): void {
    requested ||= requestAnimationFrame((time) => {
      requested = 0
      run(time)
    })
  }

  function cancel(): void {
    if (requested) cancelAnimationFrame(requested)
    requested = 0
  }

  function follow(on: boolean): void {
    if (on) {
      unfollow ??= addAfterEffect(run)
    } else {
      unfollow?.()
      unfollow = undefined
    }
  }

  return {
    request,
    follow,
    stop() {
      cancel()
      follow(false)
    },
  }
}
