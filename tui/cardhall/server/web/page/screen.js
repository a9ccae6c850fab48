// The terminal: its size, touches as a mouse, and a real text field for a phone's keyboard.
const $ = (id) => document.getElementById(id);
const touch = matchMedia("(pointer: coarse)").matches;
// ui/browser.py sends JSON under this number.
const REQUESTS = 7717;
const LEAST_COLUMNS = 44;
const LEAST_ROWS = 20;
const TAP_SLOP = 12;

export async function openScreen(send) {
  // Where pixel density is emulated this misleads xterm.js, which does without it as on Safari.
  delete ResizeObserverEntry.prototype.devicePixelContentBoxSize;
  await document.fonts.load("16px 'Roboto Mono'").catch(() => {});
  const terminal = new xterm.Terminal({
    allowProposedApi: true,
    scrollback: 0,
    fontFamily: "'Roboto Mono', Menlo, 'DejaVu Sans Mono', monospace",
    theme: { background: "#101a15" },
  });
  const fitter = new xterm.FitAddon();
  const type = (text) => send(new TextEncoder().encode(text));
  const size = () => [terminal.cols, terminal.rows];
  let words;

  terminal.loadAddon(fitter);
  terminal.loadAddon(new xterm.Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  terminal.open($("screen"));
  terminal.loadAddon(new xterm.CanvasAddon());
  terminal.onData((text) => text.match(/.{1,1000}/gsu).forEach(type));
  terminal.onResize(() => send(JSON.stringify(size())));
  if (touch) terminal.textarea.inputMode = "none";
  window.terminal = terminal;

  function fit() {
    const { clientWidth, clientHeight } = $("screen");
    // A cell of this font is 0.6 of its size wide, and about 1.33 high.
    const largest = Math.min(clientWidth / LEAST_COLUMNS / 0.6, clientHeight / LEAST_ROWS / 1.33);
    terminal.options.fontSize = Math.max(8, Math.min(touch ? 22 : 17, Math.floor(largest * 2) / 2));
    fitter.fit();
  }
  // The keyboard takes room only for a moment, and the table must not be laid out for that.
  addEventListener("resize", () => document.activeElement !== $("field") && fit());
  fit();

  $("field").addEventListener("compositionend", () => $("field").oninput({}));

  function showBar(value, label, onInput, onSubmit, onDismiss) {
    const field = $("field");
    field.value = value;
    field.readOnly = !onInput;
    field.oninput = (event) => event.isComposing || onInput();
    $("submit").textContent = label;
    $("dismiss").ariaLabel = words.close;
    $("dismiss").onclick = onDismiss;
    $("bar").onsubmit = (event) => {
      event.preventDefault();
      onSubmit();
    };
    $("bar").hidden = false;
    if (onInput) field.focus();
  }

  function hideBar() {
    $("field").blur();
    $("bar").hidden = true;
    fit();
  }

  const requests = {
    title: (text) => (document.title = text),
    line(value) {
      if (!touch) return;
      if (value === null) return hideBar();
      // To the end of the line, clear it, and paste the new text.
      const copyOver = () => type(`\x05\x15\x1b[200~${$("field").value.slice(0, 1000)}\x1b[201~`);
      const submit = () => {
        copyOver();
        type("\r");
      };
      showBar(value, words.ok, copyOver, submit, () => type("\x1b"));
    },
    lines(editing) {
      if (touch) terminal.textarea.inputMode = editing ? "text" : "none";
    },
    async copy(text) {
      try {
        await navigator.clipboard.writeText(text);
      } catch {
        // Over plain HTTP, and on some phones, only a press of the page's own button may copy.
        const copy = () => {
          $("field").select();
          document.execCommand("copy");
          hideBar();
        };
        showBar(text, words.copy, null, copy, hideBar);
      }
    },
    download(options) {
      const link = document.createElement("a");
      link.href = `export?${new URLSearchParams({ options })}`;
      link.download = "";
      link.click();
    },
  };
  terminal.parser.registerOscHandler(REQUESTS, (json) => {
    const [name, value] = JSON.parse(json);
    requests[name](value);
    return true;
  });

  followTouches(terminal, type);
  return {
    size,
    touch,
    write: (bytes) => terminal.write(bytes),
    start(theirWords) {
      words = theirWords;
      terminal.reset();
      if (!touch) terminal.focus();
    },
  };
}

// A tap is a click, a swipe up or down is the wheel, and one sideways is a drag.
function followTouches(terminal, type) {
  const area = $("screen");
  let start, last, gesture;

  function cellAt({ clientX, clientY }) {
    const box = area.querySelector(".xterm-screen").getBoundingClientRect();
    const within = (share, count) => Math.min(Math.max(Math.ceil(share * count), 1), count);
    const column = within((clientX - box.left) / box.width, terminal.cols);
    return { clientX, clientY, column, row: within((clientY - box.top) / box.height, terminal.rows) };
  }
  const mouse = (button, { column, row }, end = "M") => type(`\x1b[<${button};${column};${row}${end}`);
  const on = (name, act) =>
    area.addEventListener(
      name,
      (event) => {
        event.preventDefault();
        event.stopPropagation();
        act(cellAt(event.changedTouches[0]));
      },
      { passive: false, capture: true },
    );

  on("touchstart", (cell) => ([start, last, gesture] = [cell, cell, "tap"]));
  on("touchmove", (cell) => {
    const across = Math.abs(cell.clientX - start.clientX);
    const down = Math.abs(cell.clientY - start.clientY);
    if (gesture === "tap" && Math.max(across, down) > TAP_SLOP) {
      gesture = across > down ? "drag" : "swipe";
      if (gesture === "drag") mouse(0, start);
    }
    if (gesture === "drag" && cell.column !== last.column) {
      mouse(32, (last = { ...cell, row: start.row }));
    } else if (gesture === "swipe" && Math.abs(cell.row - last.row) >= 2) {
      mouse(cell.row > last.row ? 64 : 65, start);
      last = cell;
    }
  });
  on("touchend", () => {
    if (gesture === "tap") {
      mouse(0, start);
      // A phone brings its keyboard up only for a field that is focused during a touch.
      if (!$("bar").hidden && !$("field").readOnly) $("field").focus();
      else if (terminal.textarea.inputMode === "text") terminal.focus();
    }
    if (gesture !== "swipe") mouse(0, last, "m");
  });
  on("touchcancel", () => gesture === "drag" && mouse(0, last, "m"));
}
