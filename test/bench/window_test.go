package bench

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/demo"
	"sidenote/test/harness"
	"sidenote/test/window"
)

const frameDuration = time.Second / 60

func runBuildCommand(b *testing.B, dir string, command ...string) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = harness.RepoPath(dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

func buildBareWails(b *testing.B) string {
	program := harness.RepoPath("build", "bin", "bare")
	runBuildCommand(b, ".", "go", "build", "-tags", "production,webkit2_41", "-o", program,
		"./test/bench/testdata/bare")
	return program
}

// evalDuration evaluates an expression whose value is in milliseconds.
func evalDuration(w *window.Window, expression string) time.Duration {
	return convertMilliseconds(w.Eval(expression).(float64))
}

// timeLaunchToMark returns the time from the launch until the page set the performance mark.
func timeLaunchToMark(w *window.Window, mark string) time.Duration {
	entry := fmt.Sprintf(`performance.getEntriesByName(%q)[0]`, mark)
	w.WaitFor(entry)
	return evalDuration(w, "performance.timeOrigin + "+entry+".startTime") - time.Duration(w.StartTime.UnixNano())
}

// showNote opens the note at path, as the open_note tool does.
func showNote(w *window.Window, path string) {
	w.Eval(fmt.Sprintf(`runtime.EventsEmit("show", { path: %q })`, path))
	w.WaitFor(fmt.Sprintf(`document.querySelector(".note")?.dataset.note === %q`, path))
}

func waitForIndex(w *window.Window) {
	w.Eval(`go.desktop.VaultService.ListTags()`)
	w.WaitFor(`/^[\d,]+ notes?$/.test(document.querySelector(".status-vault").textContent)`)
}

func BenchmarkWindowLaunch(b *testing.B) {
	bare := buildBareWails(b)
	for _, count := range []int{100, 100_000} {
		c := CreateCorpus(b, count)
		home := harness.NewHome(b, harness.NewModel(b).URL)
		w := window.Start(b, home, c.Dir)
		showNote(w, slices.Min(slices.Collect(maps.Keys(c.Notes))))
		w.Quit()

		var noteRendered time.Duration
		times := measureInterleaved(5, func() time.Duration {
			w := window.StartProgram(b, bare, home)
			defer w.Quit()
			return timeLaunchToMark(w, "usable")
		}, func() time.Duration {
			w := window.Start(b, home, c.Dir)
			defer w.Quit()
			noteRendered = timeLaunchToMark(w, "note")
			return timeLaunchToMark(w, "usable")
		}, func() time.Duration { return noteRendered })
		reportRatio("Launch to the files, "+c.Name+", vs bare Wails", times[1], times[0], 1.5)
		reportRatio("Launch to the last note, "+c.Name+", vs bare Wails", times[2], times[0], 1.5)
	}
}

// measurePSSMegabytes returns the proportional set size of the process pid and its descendants, excluding the CLI. A
// process that exits during the reads counts as 0.
func measurePSSMegabytes(pid string) (total float64) {
	if program, _ := os.Readlink("/proc/" + pid + "/exe"); strings.Contains(program, "claude") {
		return 0
	}
	rollup, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup")
	if _, rest, found := strings.Cut(string(rollup), "\nPss:"); found {
		fmt.Sscan(rest, &total) //nolint:errcheck // the kernel writes a number
	}
	total /= 1024
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += measurePSSMegabytes(child)
		}
	}
	return total
}

func BenchmarkWindowMemory(b *testing.B) {
	measureIdleMemory := func(w *window.Window) float64 {
		defer w.Quit()
		time.Sleep(10 * time.Second)
		return measurePSSMegabytes(fmt.Sprint(w.PID()))
	}
	home := harness.NewHome(b, harness.NewModel(b).URL)
	vault := filepath.Join(b.TempDir(), "Sample")
	harness.Must(b, demo.CopySample(vault))
	bare := measureIdleMemory(window.StartProgram(b, buildBareWails(b), home))
	w := window.Start(b, home, vault)
	showNote(w, "Projects/Pricing.md")
	measured := measureIdleMemory(w)
	printRow("The window's memory (PSS) vs bare Wails", fmt.Sprintf("%.0f MB", measured), fmt.Sprintf("%.0f MB", bare),
		fmt.Sprintf("%.2f× (target 1.5× at most)", measured/bare), measured/bare <= 1.5)
}

// timePageAction returns the time from running action in the page until condition is true and layout has finished.
func timePageAction(w *window.Window, action, condition string) time.Duration {
	w.WaitForIdle()
	return evalDuration(w, fmt.Sprintf(`new Promise((done) => {
		const observer = new MutationObserver(() => {
			if (!(%s)) return;
			observer.disconnect();
			document.body.offsetHeight;
			done(performance.now() - start);
		});
		observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
		const start = performance.now();
		%s;
	})`, condition, action))
}

func BenchmarkWindowOpening(b *testing.B) {
	corpora := []Corpus{CreateCorpus(b, 1000), CreateCorpus(b, 100_000)}
	paths := slices.Sorted(maps.Keys(corpora[0].Notes))
	var variants []func() time.Duration
	for _, c := range corpora {
		w := window.Start(b, harness.NewHome(b, ""), c.Dir)
		waitForIndex(w)
		showNote(w, paths[0])
		round := 0
		variants = append(variants, func() time.Duration {
			round++
			return timePageAction(w, fmt.Sprintf(`runtime.EventsEmit("show", { path: %q })`, paths[round*31]),
				fmt.Sprintf(`document.querySelector(".note")?.dataset.note === %q`, paths[round*31]))
		}, func() time.Duration {
			w.PressKeys("ctrl+w", "ctrl+p")
			defer w.PressKeys("Escape")
			w.WaitFor(`document.querySelector(".picker-item")`)
			name := []rune(strings.TrimSuffix(path.Base(paths[round*31+7]), ".md"))
			return timePageAction(w,
				fmt.Sprintf(`document.execCommand("insertText", false, %q)`, string(name[:min(len(name), 2+round%6)])),
				`document.querySelector(".picker-list").ariaBusy === "false"`)
		})
	}
	times := measureInterleaved(31, variants...)
	for i, label := range []string{"Open a note", "Ctrl+P results"} {
		small := times[i]
		large := times[i+2]
		ratio := float64(large) / float64(small)
		printRow(label+", 100,000 notes vs 1,000", formatMilliseconds(large), formatMilliseconds(small),
			fmt.Sprintf("%.2f× (target 2×, or one frame)", ratio), ratio <= 2 || large <= frameDuration)
	}
}

func BenchmarkWindowExpanding(b *testing.B) {
	files := map[string]string{}
	for i := range 10_000 {
		files[fmt.Sprintf("Many/Note %d.md", i)] = ""
		files[fmt.Sprintf("Few/Note %d.md", i%100)] = ""
	}
	w := window.Start(b, harness.NewHome(b, ""), CreateCachedDir(b, "folders", files))
	waitForIndex(w)
	newExpandVariant := func(directory string) func() time.Duration {
		click := fmt.Sprintf(`document.querySelector(".tree [title=%s]").click()`, directory)
		return func() time.Duration {
			defer w.Eval(click)
			defer w.WaitForIdle()
			return timePageAction(w, click, `document.querySelector(".tree [aria-level='2']")`)
		}
	}
	times := measureInterleaved(11, newExpandVariant("Many"), newExpandVariant("Few"))
	reportRatio("Expand a folder of 10,000 files vs 100", times[0], times[1], 2)
}

// BenchmarkWindowShapes measures the window on vaults of unusual shapes, against a quarter of the size of each.
func BenchmarkWindowShapes(b *testing.B) {
	for _, s := range shapes {
		var times [2][]time.Duration
		for i, size := range []int{s.size / 4, s.size} {
			c := s.createCorpus(b, size)
			paths := slices.DeleteFunc(slices.Sorted(maps.Keys(c.Notes)), func(path string) bool {
				return path == "Hub.md"
			})
			w := window.Start(b, harness.NewHome(b, ""), c.Dir)
			waitForIndex(w)
			showNote(w, paths[1])
			round := 0
			timeOpenNote := func(path string) time.Duration {
				return timePageAction(w, fmt.Sprintf(`runtime.EventsEmit("show", { path: %q })`, path),
					fmt.Sprintf(`document.querySelector(".note")?.dataset.note === %q`, path))
			}
			times[i] = measureInterleaved(5,
				func() time.Duration { return timeOpenNote("Hub.md") },
				func() time.Duration {
					round++
					return timeOpenNote(paths[len(paths)-round])
				},
				func() time.Duration {
					w.PressKeys("ctrl+p")
					defer w.PressKeys("Escape")
					w.WaitFor(`document.querySelector(".picker-item")`)
					return timePageAction(w, `document.execCommand("insertText", false, "pile 12")`,
						`document.querySelector(".picker-list").ariaBusy === "false"`)
				})
			w.Quit()
		}
		for i, label := range []string{"open the hub", "open a note", "Ctrl+P results"} {
			reportRatio(s.name+" in the window, against a quarter: "+label, times[1][i], times[0][i], 8)
		}
	}
}
