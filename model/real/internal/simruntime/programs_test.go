package simruntime_test

import (
	cryptorand "crypto/rand"
	"fmt"
	"hash/maphash"
	"iter"
	"maps"
	oldrand "math/rand"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"syscall"
	"testing/synctest"
	"time"
	"weak"

	"example.com/simrun/model/real/internal/simruntime"
)

// The programs below each run in a child process, and print a trace. One that takes
// disturb does something more when it is set, which must not show in the trace.
var programs = map[string]func(disturb bool){
	"sleep under locks":  sleepUnderLocks,
	"starve":             starve,
	"busy host":          busyHost,
	"count cpus":         countCPUs,
	"draw":               draw,
	"draw beside others": drawBesideOthers,
	"select":             selectReady,
	"tie timers":         tieTimers,
	"select timers":      selectTimers,
	"timer of the dead":  timerOfTheDead,
	"time of init":       func(bool) { fmt.Println(initTime.UTC()) },
	"pointer keys":       pointerKeys,
	"make garbage":       makeGarbage,
	"pool":               pool,
	"weak pointer":       weakPointer,
	"finalizers":         finalizers,
	"crash":              crash,
	"race":               race,
	"everything":         everything,
	"spin":               spin,
}

var (
	initTime = time.Now()
	initMap  = numbers(40)
	initDraw = rand.Uint64()
	garbage  []byte
)

func numbers(n int) map[int]bool {
	m := map[int]bool{}
	for i := range n {
		m[i] = true
	}
	return m
}

// collect runs two collections, which empty a sync.Pool, and gives finalizers real time.
func collect(wanted bool) {
	if wanted {
		runtime.GC()
		runtime.GC()
		blockInHost(30 * time.Millisecond)
	}
}

// blockInHost is a slow system call.
func blockInHost(d time.Duration) {
	for end := realTime() + d; realTime() < end; {
		timeout := syscall.NsecToTimeval(d.Nanoseconds())
		_, _ = syscall.Select(0, nil, nil, nil, &timeout) // if interrupted, it goes round again
	}
}

func realTime() time.Duration {
	var now syscall.Timeval
	_ = syscall.Gettimeofday(&now) // fails only for a bad address
	return time.Duration(now.Nano())
}

func sleepUnderLocks(bool) {
	var (
		mutex sync.Mutex
		rw    sync.RWMutex
		once  sync.Once
		all   sync.WaitGroup
	)
	nap := func() { time.Sleep(time.Hour) }
	began := time.Now()
	for _, locks := range [][]sync.Locker{{&mutex, &mutex}, {&rw, rw.RLocker(), &rw}} {
		for _, lock := range locks {
			all.Go(func() {
				lock.Lock()
				defer lock.Unlock()
				nap()
			})
		}
		all.Wait()
	}
	all.Go(func() { once.Do(nap) })
	once.Do(nap)
	all.Wait()
	fmt.Println(time.Since(began))
}

// starve has a waiter lose the lock to its holder, for little virtual time.
func starve(disturb bool) {
	var mutex sync.Mutex
	mutex.Lock()
	go func() {
		mutex.Lock()
		defer mutex.Unlock()
		fmt.Println("waiter")
	}()
	for i := range 4 {
		time.Sleep(time.Nanosecond)
		if disturb {
			blockInHost(3 * time.Millisecond)
		}
		fmt.Println("holder", i)
		mutex.Unlock()
		mutex.Lock()
	}
}

// busyHost has goroutines that are long enough to be preempted, or wait in the host.
func busyHost(disturb bool) {
	var all sync.WaitGroup
	for i := range 4 {
		all.Go(func() {
			fmt.Println("begin", i)
			for end := realTime() + 40*time.Millisecond; disturb && i%2 == 0 && realTime() < end; {
				runtime.KeepAlive(numbers(10))
			}
			if disturb && i%2 == 1 {
				blockInHost(40 * time.Millisecond)
			}
			fmt.Println("end", i)
		})
	}
	all.Wait()
}

func countCPUs(disturb bool) {
	if disturb {
		runtime.GOMAXPROCS(97)
	}
	fmt.Println(runtime.GOMAXPROCS(0), runtime.NumCPU())
}

func draw(bool) {
	fmt.Println(slices.Collect(maps.Keys(numbers(40))))
	fmt.Println(slices.Collect(maps.Keys(initMap)))
	fmt.Println(rand.Uint64(), initDraw)
	fmt.Println(oldrand.Uint64())
	fmt.Println(maphash.String(maphash.MakeSeed(), "text"))
	fmt.Println(cryptorand.Text())
}

func drawBesideOthers(disturb bool) {
	if disturb {
		simruntime.NewProcess("other").Go(func() { fmt.Fprintln(os.Stderr, rand.Uint64(), numbers(20)) })
		fmt.Fprintln(os.Stderr, rand.Uint64())
	}
	synctest.Wait()
	simruntime.NewProcess("watched").Go(func() {
		draw(false)
		race(false)
	})
	time.Sleep(time.Second)
}

func selectReady(bool) {
	a, b := make(chan struct{}), make(chan struct{})
	close(a)
	close(b)
	for range 64 {
		select {
		case <-a:
			fmt.Print("a")
		case <-b:
			fmt.Print("b")
		}
	}
	fmt.Println()
}

func tieTimers(bool) {
	for i := range 30 {
		time.AfterFunc(time.Second, func() { fmt.Println(i) })
	}
	time.Sleep(time.Minute)
}

// selectTimers is disturbed by swapping the addresses of two timers that a select waits for.
func selectTimers(disturb bool) {
	for range 30 {
		a, b := time.NewTimer(time.Second), time.NewTimer(time.Second)
		if disturb {
			a, b = b, a
		}
		select {
		case <-a.C:
			fmt.Print("a")
		case <-b.C:
			fmt.Print("b")
		}
	}
}

// timerOfTheDead is disturbed by a timer that a process sets before it is killed.
func timerOfTheDead(disturb bool) {
	p := simruntime.NewProcess("doomed")
	if disturb {
		p.Go(func() { time.AfterFunc(time.Second, func() { fmt.Println("ghost") }) })
	}
	synctest.Wait()
	p.Kill()
	time.Sleep(time.Minute)
	fmt.Println("done")
}

type node struct {
	n int
	_ [3]*node
}

func (n *node) String() string { return fmt.Sprint(n.n) }

// pointerKeys fills and drops maps of every kind of key. Collections let later rounds
// have the addresses of earlier ones.
func pointerKeys(disturb bool) {
	type pair struct {
		name  string
		nodes [1]*node
	}
	kept := map[*node]int{}
	for range 3 {
		plain, chans, pairs := map[*node]int{}, map[chan int]int{}, map[pair]int{}
		stringers, anys, shared := map[fmt.Stringer]int{}, map[any]int{}, &sync.Map{}
		for i := range 3000 {
			n := &node{n: i}
			plain[n], chans[make(chan int)], pairs[pair{"a", [1]*node{n}}] = i, i, i
			stringers[n], anys[pair{"b", [1]*node{n}}] = i, i
			shared.Store(n, i)
			if i%100 == 0 {
				kept[n] = i
			}
		}
		fromShared := func(yield func(int) bool) { shared.Range(func(_, v any) bool { return yield(v.(int)) }) }
		for _, order := range []iter.Seq[int]{maps.Values(plain), maps.Values(chans), maps.Values(pairs), maps.Values(stringers), maps.Values(anys), fromShared} {
			fmt.Println(slices.Collect(order)[:20])
		}
		collect(disturb)
		for n := range kept {
			if _, found := kept[n]; !found {
				panic("a collection lost a key")
			}
		}
	}
}

func makeGarbage(disturb bool) {
	for i := 0; disturb && i < 64; i++ {
		garbage = make([]byte, 1<<20)
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	fmt.Println(stats.NumGC, "collections")
}

func pool(disturb bool) {
	var pool sync.Pool
	pool.Put(new("kept"))
	collect(disturb)
	fmt.Println(pool.Get() != nil)
}

func weakPointer(disturb bool) {
	pointer := weak.Make(&node{})
	collect(disturb)
	fmt.Println(pointer.Value() != nil)
}

func finalizers(disturb bool) {
	runtime.SetFinalizer(&node{}, func(*node) { fmt.Println("finalizer") })
	runtime.AddCleanup(&node{}, func(int) { fmt.Println("cleanup") }, 0)
	collect(disturb)
	fmt.Println("done")
}

func crash(disturb bool) {
	if disturb {
		simruntime.NewProcess("panics").Go(func() { panic("boom") })
		simruntime.NewProcess("exits").Go(func() { os.Exit(0) })
	}
	time.Sleep(time.Second)
	fmt.Println("survived")
}

func race(bool) {
	var all sync.WaitGroup
	for i := range 12 {
		all.Go(func() { fmt.Print(i, " ") })
	}
	all.Wait()
	fmt.Println()
}

// everything is a crowd of goroutines that use all of the above at once. It is disturbed
// by a collector that hardly rests.
func everything(disturb bool) {
	if disturb {
		debug.SetGCPercent(1)
	}
	var (
		mutex sync.Mutex
		all   sync.WaitGroup
		hash  maphash.Hash
	)
	buffers := sync.Pool{New: func() any { return new(numbers(9)) }}
	relay := make(chan int)
	for i := range 400 {
		all.Add(1)
		simruntime.NewProcess(fmt.Sprint(i % 7)).Go(func() {
			defer all.Done()
			next, stop := iter.Pull(maps.Keys(numbers(30)))
			defer stop()
			for range 10 {
				nodes := map[*node]bool{}
				for n := range 50 {
					nodes[&node{n: n}] = true
				}
				buffer := buffers.Get()
				select {
				case relay <- i:
				case <-relay:
				case <-time.After(rand.N(3 * time.Nanosecond)):
					runtime.Gosched()
				}
				buffers.Put(buffer)
				mutex.Lock()
				time.Sleep(rand.N(2 * time.Nanosecond))
				n, _ := next()
				fmt.Fprintln(&hash, i, n, slices.Collect(maps.Keys(nodes)))
				mutex.Unlock()
			}
		})
	}
	all.Wait()
	fmt.Println(hash.Sum64(), time.Now().UnixNano())
}

func spin(bool) {
	fmt.Println("spinning")
	for { //nolint:staticcheck,revive // A hung run.
	}
}
