import { rmSync } from 'node:fs'

// tsc leaves the output of removed sources behind.
rmSync('dist', { recursive: true, force: true })
