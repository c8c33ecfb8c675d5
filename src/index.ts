'use client'

export * from './core.ts'
export * from './react/index.ts'
export * from './react/terrain/index.ts'
