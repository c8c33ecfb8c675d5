// Where modules are loaded one by one, as in a test, this spares the first mesh events a wait for their code.
// Bundlers drop the file, since it has no side effects. esbuild would follow the same import from a file that it keeps.
import './meshEvents/gpuEvents.ts'
