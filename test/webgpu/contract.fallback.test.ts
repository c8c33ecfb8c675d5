import { describeContract } from '../picking/contract/contract.ts'
import { ON_FALLBACK } from './backends.ts'

describeContract(ON_FALLBACK)
