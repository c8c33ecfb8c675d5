import { decodeTiff } from '../formats/tiff.ts'
import { decodingJobs } from './decodingJobs.ts'

export const jobs = decodingJobs(decodeTiff)
