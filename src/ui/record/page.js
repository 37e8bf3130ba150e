// Plays a recorded page. recording_formats.c writes the frames into the page, and this script with them.
//
// Each frame has a screen in two layouts: the main one, and one for a phone that is held upright. A screen is a list
// of rows, and a row is a list of parts, which are SVG elements. Rows and parts are stored once and named by number.
//
// Some frames are steps of the lecture, and the others are the way between them. The address names the last step
// that has been passed, so that `banks.html#4` opens at step 4 and the browser's Back goes through the steps.

/**
 * @typedef {object} Frame
 * @property {number} sentence the number of its sentence
 * @property {boolean} isStep whether it is a step of the lecture
 * @property {number} seconds how long it stays when the recording plays
 */

/** @param {string} id */
const element = id => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const template = id => /** @type {HTMLTemplateElement} */ (element(id)).content;

/**
 * `screens[layout][frame]` has the numbers of rows, and `rows[row]` the numbers of parts.
 * @type {{rowHeight: number, frames: Frame[], screens: number[][][], rows: number[][]}}
 */
const {rowHeight, frames, screens, rows} = JSON.parse(element("recording").textContent ?? "");
const layouts = [...template("layouts").children];
const sentences = [...template("sentences").children];
const parts = [...template("parts").children[0].children];
const steps = frames.flatMap((frame, index) => frame.isStep ? [index] : []);
const end = frames.length - 1;
const slider = /** @type {HTMLInputElement} */ (element("time"));
const uprightPhone = matchMedia("(orientation: portrait) and (max-width: 700px)");

/** The index of the frame that shows. */
let now = 0;
/** The timer that brings the next frame, or 0 while the recording is paused. */
let timer = 0;

const stepsPassed = (index = now) => steps.filter(step => step <= index).length;
const nextStep = () => steps.find(step => step > now) ?? end;
const addressedFrame = () => steps[Number(location.hash.slice(1)) - 1] ?? 0;
const addressFollows = () => stepsPassed(addressedFrame()) === stepsPassed();

function drawPicture() {
    const layout = Number(uprightPhone.matches);
    const picture = layouts[layout].cloneNode(true);
    screens[layout][now].forEach((number, y) => {
        const row = document.createElementNS(layouts[layout].namespaceURI, "g");
        row.setAttribute("transform", `translate(0 ${y * rowHeight})`);
        row.append(...rows[number].map(part => parts[part].cloneNode(true)));
        picture.appendChild(row);
    });
    element("picture").replaceChildren(picture);
}

function placeText() {
    const passed = stepsPassed();
    if (frames[now].isStep)
        return `Step ${passed} of ${steps.length}`;
    return passed ? `Between steps ${passed} and ${passed + 1}` : "Before step 1";
}

/** @param {number} index */
function show(index) {
    now = Math.max(0, Math.min(end, index));
    drawPicture();
    const sentence = sentences[frames[now].sentence];
    if (!sentence.isEqualNode(element("words").firstChild))
        element("words").replaceChildren(sentence.cloneNode(true));
    element("place").textContent = steps.length ? placeText() : "";
    slider.value = String(now);
    // A button that is really disabled would lose the keyboard's focus.
    for (const id of ["previous", "earlier"])
        element(id).setAttribute("aria-disabled", String(now === 0));
    for (const id of ["next", "later"])
        element(id).setAttribute("aria-disabled", String(now === end));
    document.body.classList.toggle("ended", now === end);
}

function updateAddress() {
    if (!addressFollows())
        location.hash = String(stepsPassed());
}

/** @param {number} newTimer */
function setTimer(newTimer) {
    clearTimeout(timer);
    timer = newTimer;
    element("play").textContent = timer ? "Pause" : "Play";
    element("words").setAttribute("aria-busy", String(timer !== 0 && !frames[now].isStep));
}

/** @param {number} index */
function jump(index) {
    setTimer(0);
    show(index);
    updateAddress();
}

/**
 * @param {number} first the frame to show at once
 * @param {number} last the frame to pause at
 */
function play(first, last) {
    show(first);
    updateAddress();
    setTimer(now < last ? window.setTimeout(play, 1000 * frames[now].seconds, now + 1, last) : 0);
}

/**
 * What each button does, by its id, and the keys that do the same.
 * @type {Record<string, {keys: string[], act: () => void}>}
 */
const actions = {
    play: {keys: [" "], act: () => timer ? setTimer(0) : play(now === end ? 0 : now + 1, end)},
    earlier: {keys: ["ArrowLeft"], act: () => jump(now - 1)},
    later: {keys: ["ArrowRight"], act: () => jump(now + 1)},
    previous: {keys: ["PageUp", "ArrowUp"], act: () => jump(steps.filter(step => step < now).pop() ?? 0)},
    next: {keys: ["PageDown", "ArrowDown"], act: () => timer ? jump(nextStep()) : play(now + 1, nextStep())},
    first: {keys: ["Home"], act: () => jump(0)},
    last: {keys: ["End"], act: () => jump(end)},
};

/** @param {KeyboardEvent} event */
function onKey(event) {
    const action = Object.values(actions).find(({keys}) => keys.includes(event.key));
    const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
    if (!action || pressesButton || event.altKey || event.ctrlKey || event.metaKey)
        return;
    event.preventDefault();
    action.act();
}

for (const button of document.querySelectorAll("button"))
    button.addEventListener("click", actions[button.id].act);
document.addEventListener("keydown", onKey);
// The address waits for the end of a drag, so that Back undoes the whole of it.
slider.addEventListener("input", () => {
    setTimer(0);
    show(slider.valueAsNumber);
});
slider.addEventListener("change", updateAddress);
window.addEventListener("hashchange", () => {
    if (!addressFollows())
        jump(addressedFrame());
});
uprightPhone.addEventListener("change", drawPicture);

slider.max = String(end);
element("controls").classList.toggle("without-steps", steps.length === 0);
element("longest").textContent =
    sentences.map(sentence => sentence.textContent ?? "").reduce((a, b) => a.length < b.length ? b : a);
show(addressedFrame());
