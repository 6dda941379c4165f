// The page's script. messages.h and pieces.h have the server's half of what is said.
"use strict";

/**
 * @typedef {{name: string, kind: string, value: number, low: number, high: number, isInteger: boolean}} Control
 * @typedef {{title: string, text: string, underPointer: string, controls: Control[]}} State
 * @typedef {{shiftKey?: boolean, ctrlKey?: boolean, altKey?: boolean, metaKey?: boolean, repeat?: boolean}} Held
 */

const [KEY, BUTTON, WHEEL, POINTER] = [0, 1, 2, 3];
const [PROBE, DOWNLOAD, HEADER_BYTES] = [0, 3, 20];
const [LEFT, MIDDLE] = [0, 2];
const NOTCHES_A_DOUBLING = 4;
const LEAST_DRAG = 6; // In the page's pixels. A finger that moves less is tapping, or one of two.
const RETRY_MS = 1000;
const SETTLE_MS = 1000; // For this long after the user moves a control, older news of it is ignored.

/** @type {Record<string, [string, number]>} Each key's name, and its number if it has one. */
const NAMED_KEYS = {
    " ": ["space", 32], Tab: ["tab", 9], F1: ["f1", 260], Control: ["ctrl", 0], Meta: ["super", 0],
    ArrowLeft: ["left", 256], ArrowRight: ["right", 257], ArrowUp: ["up", 258], ArrowDown: ["down", 259],
};

/** @param {string} selector */
const element = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

/** @type {WebSocket | null} */
let socket = null;

/** @param {unknown[]} message */
function send(...message) {
    if (socket && socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

// Frames ------------------------------------------------------------------------------------------

let tabPixels = [1, 1];

/** The frame's pixels for each of the page's own. */
const frameScale = () => Math.max(canvas.width / canvas.clientWidth, canvas.height / canvas.clientHeight);

function chooseFilter() {
    canvas.classList.toggle("enlarged", frameScale() < 1.01 * devicePixelRatio);
}

function tellSize() {
    send("tab", ...tabPixels, devicePixelRatio);
    chooseFilter();
}

/** @param {Blob} png */
function download(png) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(png), download: "baton.png" });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/**
 * Pieces are decoded side by side, and drawn in order.
 * @param {ArrayBuffer} message
 * @param {Promise<void>} earlier
 */
async function takePiece(message, earlier) {
    const [kind, width, height, top, rows] = new Uint32Array(message, 0, HEADER_BYTES / 4);
    const file = new Blob([new Uint8Array(message, HEADER_BYTES)]);
    const isDrawn = kind !== PROBE && kind !== DOWNLOAD;
    const bitmap = isDrawn && (await createImageBitmap(file, { colorSpaceConversion: "none" }));
    await earlier;
    if (kind === DOWNLOAD) download(file);
    if (!bitmap) return;
    if (canvas.width !== width || canvas.height !== height) {
        Object.assign(canvas, { width, height });
        chooseFilter();
    }
    pen.drawImage(bitmap, 0, top, width, rows);
    bitmap.close();
}

// Text and controls -------------------------------------------------------------------------------

/** @type {((control: Control) => void)[]} Each brings one control up to date. */
let updates = [];

/** @param {Control} control @param {number} index */
function addControl(control, index) {
    const row = element("#controls").appendChild(document.createElement(control.kind === "button" ? "button" : "label"));
    row.textContent = control.name;
    if (control.kind === "button") {
        row.onclick = () => send("control", index, 1);
        return () => {};
    }
    const [output, input] = [document.createElement("output"), document.createElement("input")];
    const isSlider = control.kind === "slider";
    let latest = control, timer = 0;
    const showValue = () => {
        output.value = isSlider ? String(Number(Number(input.value).toPrecision(latest.isInteger ? 15 : 4))) : "";
    };
    const update = (now = latest) => {
        latest = now;
        if (timer) return;
        Object.assign(input, { min: now.low, max: now.high, step: now.isInteger ? 1 : "any" });
        Object.assign(input, { value: now.value, checked: now.value > 0 });
        showValue();
    };
    input.type = isSlider ? "range" : "checkbox";
    input.oninput = () => {
        clearTimeout(timer);
        timer = window.setTimeout(() => { timer = 0; update(); }, SETTLE_MS);
        send("control", index, Number(isSlider ? input.value : input.checked));
        showValue();
    };
    row.append(output, input);
    return update;
}

function removeControls() {
    element("#controls").textContent = "";
    updates = [];
}

/** @param {State} state */
function takeState(state) {
    document.title = state.title;
    element("#text").textContent = state.text;
    element("#values").textContent = state.underPointer;
    if (state.controls.length < updates.length) removeControls();
    state.controls.forEach((control, index) => {
        updates[index] = updates[index] || addControl(control, index);
        updates[index](control);
    });
}

// Input -------------------------------------------------------------------------------------------

/** @param {number} kind @param {number} which @param {boolean} isDown @param {Held} held */
function sendEvent(kind, which, isDown, held, { x = 0, y = 0, name = "" } = {}) {
    const flags = [held.shiftKey, held.ctrlKey, held.altKey, held.metaKey];
    const modifiers = flags.reduce((bits, isHeld, bit) => bits + (isHeld ? 1 << bit : 0), 0);
    send("event", kind, which, isDown, Boolean(held.repeat), modifiers, x, y, name);
}

/** @param {{clientX: number, clientY: number}} at */
function sendPointer(at, isHere = true) {
    const scale = frameScale(), values = element("#values");
    const x = (at.clientX - canvas.clientWidth / 2) * scale + canvas.width / 2;
    const y = (at.clientY - canvas.clientHeight / 2) * scale + canvas.height / 2;
    sendEvent(POINTER, 0, isHere, {}, { x, y });
    const isOnRight = at.clientX > innerWidth / 2;
    values.style.left = isOnRight ? "" : `${at.clientX + 16}px`;
    values.style.right = isOnRight ? `${innerWidth - at.clientX + 16}px` : "";
    values.style.top = `${Math.min(at.clientY + 16, innerHeight - 32)}px`;
}

let buttonsDown = 0; // As PointerEvent.buttons has them: left, right and middle.

/**
 * A button with no name drags, but makes no click.
 * @param {number} buttons
 * @param {Held} held
 */
function setButtons(buttons, held, names = ["left", "right", "middle"]) {
    names.forEach((name, bit) => {
        if (((buttons ^ buttonsDown) >> bit) & 1) sendEvent(BUTTON, bit, Boolean((buttons >> bit) & 1), held, { name });
    });
    buttonsDown = buttons;
}

/** @type {Map<number, PointerEvent>} */
const fingers = new Map();
/** @type {PointerEvent | null} Where a lone finger came down, or null after a second finger. */
let touchStart = null;
let fingersApart = 0;

/**
 * One finger taps and drags as the left button does. Two drag as the middle one does, and pinch to zoom.
 * @param {PointerEvent} event
 */
function takeTouch(event) {
    const count = fingers.size;
    if (event.type === "pointerdown" || (event.type === "pointermove" && fingers.has(event.pointerId))) fingers.set(event.pointerId, event);
    else fingers.delete(event.pointerId);
    if (event.type === "pointerdown") touchStart = count === 0 ? event : null;
    if (event.type === "pointerup" && touchStart) setButtons(1 << LEFT, {});
    if (fingers.size !== count) setButtons(0, {});
    const [first, second] = fingers.values();

    if (second) {
        sendPointer({ clientX: (first.clientX + second.clientX) / 2, clientY: (first.clientY + second.clientY) / 2 });
        setButtons(1 << MIDDLE, {}, ["", "", ""]);
        const apart = Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY);
        if (fingers.size === count && apart > 0 && fingersApart > 0)
            sendEvent(WHEEL, 0, false, {}, { y: NOTCHES_A_DOUBLING * Math.log2(apart / fingersApart) });
        fingersApart = apart;
    } else if (first && touchStart) {
        if (Math.hypot(first.clientX - touchStart.clientX, first.clientY - touchStart.clientY) > LEAST_DRAG) setButtons(1 << LEFT, {});
        sendPointer(first);
    }
}

/** @param {PointerEvent} event */
function takePointer(event) {
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    if (event.pointerType === "touch") return takeTouch(event);
    sendPointer(event, event.type !== "pointerleave");
    // A drag that began on a control moves nothing else.
    if (event.type !== "pointermove" || buttonsDown) setButtons(event.type === "pointerleave" ? 0 : event.buttons & 7, event);
}

/** @type {Map<string, number>} The number that each key went down as. */
const keysDown = new Map();

/** @param {Held & {key: string, code: string}} event */
function pressKey({ key, code, ...held }) {
    const isCharacter = [...key].length === 1;
    // A key's number stands for what is on its cap, or if that is not ASCII, for the key's place.
    const cap = (/^Digit(.)$/.exec(code) || (isCharacter && /^[!-~]$/.exec(key)) || /^Key(.)$/.exec(code) || [""]).pop() || "\0";
    const [name, which] = NAMED_KEYS[key] || [isCharacter ? key : key.toLowerCase().slice(0, 15), cap.toLowerCase().charCodeAt(0)];
    keysDown.set(code, which);
    sendEvent(KEY, which, true, held, { name });
}

/** @param {string} code */
function releaseKey(code) {
    sendEvent(KEY, keysDown.get(code) || 0, false, {});
    keysDown.delete(code);
}

for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel", "pointerleave"])
    canvas.addEventListener(type, (event) => takePointer(/** @type {PointerEvent} */ (event)));
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
canvas.addEventListener("wheel", (event) => {
    const perNotch = [100, 3, 1][event.deltaMode];
    event.preventDefault();
    sendPointer(event);
    sendEvent(WHEEL, 0, false, event, { x: -event.deltaX / perNotch, y: -event.deltaY / perNotch });
}, { passive: false });

// Shift+Tab leaves the frame for the controls, where the keys are the browser's.
canvas.addEventListener("keydown", (event) => {
    const { key, code, shiftKey, ctrlKey, altKey, metaKey, repeat } = event;
    if (!(ctrlKey || altKey || metaKey || /^F([2-9]|1.)$/.test(key))) event.preventDefault();
    if (key === "Tab" && shiftKey) element("input, button").focus();
    else pressKey({ key, code, shiftKey, ctrlKey, altKey, metaKey, repeat });
});
canvas.addEventListener("keyup", (event) => releaseKey(event.code));
canvas.onblur = () => [...keysDown.keys()].forEach(releaseKey);
element("aside").onpointerup = () => setTimeout(() => canvas.focus());
element("nav").onclick = ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    pressKey({ key: target.value, code: "" });
    releaseKey("");
    canvas.focus();
};

// The connection ----------------------------------------------------------------------------------

/** @param {string} text */
function say(text) {
    element("#notice").textContent = text;
    document.body.classList.toggle("gone", Boolean(text));
}

// A hidden tab disconnects, so that nothing is encoded for it.
function connect() {
    if (document.hidden && socket) socket.close();
    if (document.hidden || socket) return;
    const own = new WebSocket(location.href.replace(/^http/, "ws").replace(/#.*/, ""));
    let drawn = Promise.resolve();
    socket = own;
    own.binaryType = "arraybuffer";
    own.onopen = () => {
        say("");
        removeControls();
        tellSize();
    };
    own.onmessage = ({ data }) => {
        if (typeof data === "string") return takeState(JSON.parse(data));
        drawn = takePiece(data, drawn).then(() => own.send('["answer"]'), () => own.close());
    };
    own.onclose = () => {
        socket = null;
        if (!document.hidden) say("The program has gone, cannot be reached, or has too many tabs. Trying again… A new run has a new link.");
        setTimeout(connect, RETRY_MS);
    };
}

const sizeWatcher = new ResizeObserver(([entry]) => {
    // Only this box is exact when a page's pixel is not a whole number of the screen's.
    const [exact] = entry.devicePixelContentBoxSize || [];
    const rough = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    tabPixels = exact && Math.abs(exact.inlineSize - rough[0]) < 3 ? [exact.inlineSize, exact.blockSize] : rough;
    if (!socket) connect();
    tellSize();
});

// watchSize is called again when the page moves to a screen of another density.
function watchSize() {
    sizeWatcher.disconnect();
    sizeWatcher.observe(canvas);
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchSize, { once: true });
}

watchSize();
window.onfocus = tellSize;
document.onvisibilitychange = connect;
canvas.focus();
