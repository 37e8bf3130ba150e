// The page around the screen. It passes keys and clicks on, shows the frames that come back, and
// keeps the address. All that is on the screen is decided by the application in worker.js.
import {addressOf, packText, readAddress, unpackText} from "./address.js";
import {editedText, showError, showText} from "./editor.js";
import {Engine} from "./engine.js";
import {fetchLecturers, keepDropped, keptDropped, listLecturers, readChosen, readDropped} from "./files.js";

// The measures of the pictures that export.c draws, and the smallest text that we show, in pixels.
const CELL_WIDTH = 9, CELL_HEIGHT = 18, MARGIN = 9, FONT_SIZE = 14.95, LEAST_FONT_SIZE = 13.05;
const WANTED_COLUMNS = 100, WANTED_ROWS = 28, LEAST_COLUMNS = 40, LEAST_ROWS = 16;
const NAMED_KEYS = /^(Arrow.*|Home|End|Page.*|Tab|Enter|Backspace|Escape)$/;

const get = id => document.getElementById(id);
const screen = get("screen"), progress = get("progress");
const engine = new Engine({frame: showFrame, progress: showProgress, failure: showFailure});

const bundled = new Set();
const originals = new Map(); // the text of each scenario that has been opened, by its name
const changes = new Map();   // the packed text of each that has been changed or dropped
let lecturers = [], current = {name: null, place: []}, scale = 1, addressTimer = 0;

function showFailure(message) {
    get("failure").hidden = false;
    get("failure").textContent = message;
}

function showProgress(text) {
    progress.hidden = false;
    get("progress-text").textContent = text;
}

// The text grows with the window until the screen has the wanted size. It never shrinks past the
// least, so a phone gets fewer columns.
function fitScreen() {
    const {width, height} = screen.getBoundingClientRect();
    if (!width)
        return;
    scale = Math.max(LEAST_FONT_SIZE / FONT_SIZE,
        Math.min(width / (WANTED_COLUMNS * CELL_WIDTH + 2 * MARGIN), height / (WANTED_ROWS * CELL_HEIGHT + 2 * MARGIN)));
    const cells = (pixels, cell) => Math.floor((pixels / scale - 2 * MARGIN) / cell + 1e-6);
    engine.ask("resize", Math.max(cells(width, CELL_WIDTH), LEAST_COLUMNS), Math.max(cells(height, CELL_HEIGHT), LEAST_ROWS));
}

// Back goes through lessons and steps. Browsers limit how often the address may change, so lesser
// moves wait for a moment.
function keepAddress(isNewStep) {
    const address = addressOf({...current, packed: changes.get(current.name)});
    clearTimeout(addressTimer);
    if (isNewStep && address !== location.hash)
        history.pushState(null, "", address);
    else
        addressTimer = setTimeout(() => history.replaceState(null, "", address), 120);
}

async function loadText(name) {
    if (!originals.has(name))
        originals.set(name, await engine.ask("read", `${name}.ini`));
    showText(changes.has(name) ? await unpackText(changes.get(name)) : originals.get(name) ?? "");
}

function showFrame(frame) {
    if (!current.name)
        return;
    if (frame.hasQuit) {
        location.hash = "";
        return;
    }
    // export.c has made all text of the picture safe.
    screen.innerHTML = frame.svg;
    const picture = screen.firstElementChild;
    picture.style.width = `${picture.width.baseVal.value * scale}px`;
    picture.ariaHidden = "true";
    screen.style.background = picture.querySelector("rect").getAttribute("fill");
    get("spoken").textContent = frame.text;
    progress.hidden = true;
    get("play").textContent = frame.isPlaying ? "Pause" : "Play";
    get("answer").hidden = !frame.isAsking;
    document.title = frame.title;
    const name = frame.file.replace(/\.ini$/, ""), step = place => new Map(place).get("step");
    const isNewStep = name !== current.name || (current.isShown && step(frame.place) !== step(current.place));
    if (name !== current.name) {
        changes.delete(name);
        loadText(name);
    }
    current = {name, place: frame.place, isShown: true};
    keepAddress(isNewStep);
}

const write = files => Promise.all(files.map(({path, bytes}) => engine.ask("write", path, bytes)));

// If the text has an error, the screen stays as it was, and the editor opens on the error.
async function open(name, place) {
    const file = `${name}.ini`;
    if (changes.has(name) || originals.get(name))
        await engine.ask("write", file, editedText());
    const error = await engine.ask("open", name, bundled.has(name) && !changes.has(name), place);
    showError(error, file);
    if (error)
        showEditor(true);
}

function showEditor(isShown) {
    get("editor").hidden = !isShown;
    get("edit").ariaPressed = String(isShown);
    document.body.classList.toggle("editing", isShown);
}

async function followAddress() {
    const {name, packed, place} = readAddress();
    clearTimeout(addressTimer);
    current = {name, place};
    get("index").hidden = Boolean(name);
    get("lesson").hidden = !name;
    get("failure").hidden = true;
    if (!name) {
        document.title = "Warploom: how a GPU schedules warps";
        return engine.ask("pause");
    }
    fitScreen();
    if (!bundled.has(name) && !originals.has(name)) {
        const paths = lecturers.find(([path]) => path === `${name}.ini`);
        await write(paths ? await Promise.all(paths.map(fetchLecturers)) : await keptDropped());
    }
    if (packed)
        changes.set(name, packed);
    else
        changes.delete(name);
    await loadText(name);
    await open(name, place);
    screen.focus({preventScroll: true});
}

async function rerun() {
    const {name, place} = current;
    if (editedText() === originals.get(name))
        changes.delete(name);
    else
        changes.set(name, await packText(editedText()));
    keepAddress(false);
    await open(name, place);
}

function addLink(list, name, title) {
    const link = Object.assign(document.createElement("a"), {href: addressOf({name}), textContent: title});
    list.appendChild(document.createElement("li")).append(link);
    list.parentElement.hidden = false;
}

const scenariosAmong = files => files.filter(({path}) => path.endsWith(".ini")).map(({path}) => path).sort();

function listDropped(files) {
    get("dropped").replaceChildren();
    for (const path of scenariosAmong(files))
        addLink(get("dropped"), path.replace(/\.ini$/, ""), path);
}

// They go in a folder of their own, so that none takes the place of a lesson's file.
async function takeFiles(given) {
    const files = given.map(({path, bytes}) => ({path: `yours/${path}`, bytes})), scenarios = scenariosAmong(files);
    if (!scenarios.length)
        return showFailure("There is no scenario among those files. Its name must end in .ini.");
    await Promise.all([write(files), keepDropped(files)]);
    listDropped(files);
    for (const path of scenarios)
        originals.delete(path.replace(/\.ini$/, ""));
    // A scenario that needs no other file goes in the address whole.
    const packed = files.length === 1 ? await packText(files[0].bytes) : null;
    history.pushState(null, "", scenarios.length === 1 ? addressOf({name: scenarios[0].replace(/\.ini$/, ""), packed}) : "#");
    await followAddress();
}

function press(...names) {
    if (progress.hidden)
        engine.ask("press", ...names);
    else
        engine.stop();
}

// Tab changes the view while the screen has the focus, so Escape and then Tab leaves it.
function listenToKeys() {
    let wasEscape = false;
    addEventListener("keydown", event => {
        const {key, target} = event, isNamed = NAMED_KEYS.test(key), leaves = key === "Tab" && (wasEscape || target !== screen);
        const hasModifier = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
        wasEscape = key === "Escape" || (wasEscape && key === "Shift");
        if (target === get("text") && key === "Enter" && hasModifier)
            rerun();
        if (!current.name || hasModifier || leaves || (!isNamed && [...key].length > 1) ||
            target.matches("textarea, input, select") || (target.matches("button, a") && (key === " " || key === "Enter")))
            return;
        event.preventDefault();
        press(event.shiftKey && /^(Arrow|Tab)/.test(key) ? `Shift+${key}` : key);
    });
}

function listenToScreen() {
    let wheeled = 0;
    screen.addEventListener("click", event => {
        const box = screen.firstElementChild?.getBoundingClientRect();
        const cell = (pixels, size) => Math.floor((pixels / scale - MARGIN) / size);
        if (box)
            engine.ask("click", cell(event.clientX - box.left, CELL_WIDTH), cell(event.clientY - box.top, CELL_HEIGHT));
    });
    screen.addEventListener("wheel", event => {
        if (event.ctrlKey)
            return;
        event.preventDefault();
        wheeled += event.deltaMode ? 50 * event.deltaY : event.deltaY;
        if (Math.abs(wheeled) < 50)
            return;
        press(wheeled < 0 ? "WheelUp" : "WheelDown");
        wheeled = 0;
    }, {passive: false});
    new ResizeObserver(fitScreen).observe(screen);
}

function listenToControls() {
    for (const button of document.querySelectorAll("button[data-key]"))
        button.addEventListener("click", event => {
            press(button.dataset.key);
            if (event.detail)
                screen.focus({preventScroll: true});
        });
    for (const menu of document.querySelectorAll("select"))
        menu.addEventListener("change", () => {
            press(menu.value);
            menu.selectedIndex = 0;
            screen.focus({preventScroll: true});
        });
    get("answer").addEventListener("submit", event => {
        event.preventDefault();
        press(...get("typed").value, "Enter");
        get("typed").value = "";
    });
    get("stop").addEventListener("click", () => engine.stop());
    get("edit").addEventListener("click", () => showEditor(get("editor").hidden));
    get("close").addEventListener("click", () => showEditor(false));
    get("run").addEventListener("click", rerun);
    get("reset").addEventListener("click", () => {
        showText(originals.get(current.name) ?? "");
        rerun();
    });
    for (const input of document.querySelectorAll("input[type=file]"))
        input.addEventListener("change", async () => takeFiles(await Promise.all([...input.files].map(file => readChosen(file)))));
    addEventListener("dragover", event => event.preventDefault());
    addEventListener("drop", async event => {
        if (!event.dataTransfer.types.includes("Files"))
            return;
        event.preventDefault();
        takeFiles(await readDropped(event.dataTransfer));
    });
}

async function listLessons(lessons) {
    for (const {name, title} of lessons)
        addLink(get("bundled"), name, title);
    for (const [path] of lecturers) {
        if (!originals.has(path.replace(/\.ini$/, "")))
            await write([await fetchLecturers(path)]);
        addLink(get("lecturers"), path.replace(/\.ini$/, ""), await engine.ask("title", path));
    }
    listDropped(await keptDropped());
}

async function start() {
    addEventListener("unhandledrejection", event => showFailure(event.reason.message));
    listenToKeys();
    listenToScreen();
    listenToControls();
    const [lessons, listed] = await Promise.all([engine.ask("start"), listLecturers()]);
    lecturers = listed;
    for (const {name} of lessons)
        if (!listed.some(([path]) => path === `${name}.ini`))
            bundled.add(name);
    addEventListener("popstate", followAddress);
    await followAddress().finally(() => listLessons(lessons));
}

start();
