package overlay

// A patch changes one place in a file of GOROOT/src. Its anchor occurs there exactly once.
type patch struct {
	file, anchor, replacement string
}

func replace(file, anchor, text string) patch { return patch{file, anchor, text} }
func before(file, anchor, text string) patch  { return patch{file, anchor, text + "\n" + anchor} }
func after(file, anchor, text string) patch   { return patch{file, anchor, anchor + "\n" + text + "\n"} }

const (
	alg      = "runtime/alg.go"
	debug    = "runtime/debug.go"
	mgc      = "runtime/mgc.go"
	proc     = "runtime/proc.go"
	runtime2 = "runtime/runtime2.go"
	selects  = "runtime/select.go"
	synctest = "runtime/synctest.go"
	timers   = "runtime/time.go"
	mapType  = "internal/abi/map.go"
	sysrand  = "crypto/internal/sysrand/rand.go"
)

// additions are the files in additions/ that go at the end of a file of Go's. They are
// not files of their own, because linters read GOROOT from the disk.
var additions = map[string][]string{
	synctest: {"switches", "turns", "random", "process"},
	alg:      {"hash"},
	mapType:  {"hasher"},
}

// patches only call into the additions, where the reasons are. docs/real-engine.md says
// what goes wrong without each.
var patches = []patch{
	before(proc, "\tgcinit()\n", "simInit()"),
	after(runtime2, "\tvalgrindStackID uintptr\n", "simProc *simProcess\nsimRank, simOutside uint64"),

	// Locks. simInit makes their waits durable.
	after("runtime/sema.go", "func internal_sync_nanotime() int64 {", "if b := getg().bubble; b != nil && simStarvation.on() { return b.now }"),

	// Turns.
	after(proc, "func runqput(pp *p, gp *g, next bool) {", "if simEnqueue(gp) { return }"),
	after(proc, "func globrunqput(gp *g) {", "if simEnqueue(gp) { return }"),
	before(proc, "\t// local runq\n", "simDispatch(pp)"),
	before(proc, "\tif bubble != nil {\n\t\tbubble.decActive()\n\t}\n\n\tschedule()", "simParked(gp)"),
	after(proc, "func gosched_m(gp *g) {", "simEndTurn(gp)"),
	after(proc, "func goexit0(gp *g) {", "simEndTurn(gp)"),
	before("runtime/coro.go", "\tsetGNoWB(&mp.curg, gnext)", "if bubble != nil && simTurns.on() { simSched.turn.set(gnext) }"),
	replace(synctest, "\t\tgp.bubble = nil\n\t}()\n\n\t// This is newproc", "simLeaveBubble(gp)\n}()\nGosched()\n// This is newproc"),

	// One CPU, and one hash function, on every machine.
	before(proc, "\tif procresize(procs) != nil {", "if simOneCPU.on() { procs, sched.customGOMAXPROCS = 1, true }"),
	after(debug, "func GOMAXPROCS(n int) int {", "if simOneCPU.on() { return 1 }"),
	after(debug, "func SetDefaultGOMAXPROCS() {", "if simOneCPU.on() { return }"),
	after(debug, "func NumCPU() int {", "if simOneCPU.on() { return 1 }"),
	after(alg, "func alginit() {", "var state uint64\nfor i := range hashkey { hashkey[i] = uintptr(simSplitMix(&state)) }\nif true { return }"),

	// Randomness.
	after("runtime/rand.go", "func rand() uint64 {", "if gp := getg(); gp == gp.m.curg && simRandom.on() { return simDraw(gp, simStreamMaps) }"),
	replace("math/rand/rand.go", "runtime_rand runtime.rand\n", "runtime_rand runtime.simMathRand\n"),
	replace("math/rand/v2/rand.go", "runtime_rand runtime.rand\n", "runtime_rand runtime.simMathRand\n"),
	replace("os/tempfile.go", "runtime_rand runtime.rand\n", "runtime_rand runtime.simTempRand\n"),
	after(sysrand, "func Read(b []byte) {", "for i := range b { b[i] = byte(simRand()) }\nif true { return }"),
	before(sysrand, "var firstUse ", "//go:linkname simRand runtime.simCryptoRand\nfunc simRand() uint64\n"),
	replace(selects, "cheaprandn(uint32(norder + 1))", "simDrawOr(simSelect, simStreamSelect) % uint64(norder+1)"),
	replace(timers, "t.rand = cheaprand()", "t.rand = uint32(simDrawOr(simTimerTies, simStreamTimers))"),
	// A timer draws when a select first waits for it, so not in the order of the channels' addresses.
	replace(selects, "\t\tif c.timer != nil {\n\t\t\tblockTimerChan(c)\n\t\t}\n\t}\n",
		"}\nfor _, casei := range pollorder { if c := scases[casei].c; c.timer != nil { blockTimerChan(c) } }\n"),
	after(timers, "func time_runtimeNow() (sec int64, nsec int32, mono int64) {", "if !simInitDone && simInitClock.on() { return simEpoch, 0, 0 }"),
	before(proc, "\tclose(main_init_done)\n", "simInitDone = true"),

	// Pointers in keys.
	replace(mapType, "\tHasher ", "\tPlainHasher "),
	replace("reflect/map.go", "mt.Hasher = ", "mt.PlainHasher = "),
	after(mgc, "func gcSweep(mode gcMode) bool {", "simForgetDead()"),

	// Collections happen only when asked for, and leave no mark.
	replace(mgc, "gcController.init(readGOGC(), readGOMEMLIMIT())", "if simNoGC.on() { gcController.init(-1, 1<<63-1) } else { gcController.init(100, 1<<63-1) }"),
	after(mgc, "func GC() {", "gp := getg()\nbubble := gp.bubble\ngp.bubble = nil\ndefer func() { gp.bubble = bubble }()"),
	replace(mgc, "if poolcleanup != nil {", "if poolcleanup != nil && !simPools.on() {"),
	after("runtime/mheap.go", "func internal_weak_runtime_registerWeakPointer(p unsafe.Pointer) unsafe.Pointer {", "if simWeak.on() { simKeepAlive(p) }"),
	after("runtime/mfinal.go", "func SetFinalizer(obj any, finalizer any) {", "if simSkipsFinalizers() { return }"),
	after("runtime/mcleanup.go", "func AddCleanup[T, S any](ptr *T, cleanup func(S), arg S) Cleanup {", "if simSkipsFinalizers() { return Cleanup{} }"),

	// Processes. A timer lends its maker's tag to the goroutine that time.AfterFunc starts.
	after(proc, "\t\tnewg.bubble = callergp.bubble\n", "simInherit(newg, callergp)"),
	after(proc, "\tgp.bubble = nil\n", "gp.simProc = nil"),
	after(timers, "\tisSending atomic.Int32\n", "simProc *simProcess"),
	before(timers, "\tt.modify(when, period, f, arg, 0)\n\tt.init = true", "if simTimerTags.on() { t.simProc = getg().simProc }"),
	after(timers, "func (t *timer) unlockAndRun(now int64, bubble *synctestBubble) {", "if t.simProc.isKilled() { t.period = 0 }"),
	after(timers, "\t\tgp.bubble = bubble\n", "gp.simProc = t.simProc"),
	after(timers, "\t\tgp.bubble = nil\n", "gp.simProc = nil"),
	after(runtime2, "// \"cleanup wait\"", "waitReasonSimKilled\nwaitReasonSimPaused"),
	after(runtime2, "var waitReasonStrings = [...]string{", "waitReasonSimKilled: \"killed\",\nwaitReasonSimPaused: \"paused\","),
	after(runtime2, "var isIdleInSynctest = [len(waitReasonStrings)]bool{", "waitReasonSimKilled: true,\nwaitReasonSimPaused: true,"),
	before("runtime/panic.go", "\tpreprintpanics(&p)\n", "simCrash(e, 2)"),
	after(proc, "func os_beforeExit(exitCode int) {", "simCrash(nil, exitCode)"),
}
