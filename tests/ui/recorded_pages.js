// Uses recordings as a reader would, each in a frame of a given size. record_test.c makes the recordings, and starts
// the browser once for all the checks. The page ends as a list of the checks that failed, and a count of the others.
"use strict";

const PROJECTOR = [1920, 1080], LAPTOP = [1280, 720], UPRIGHT = [390, 844], SIDEWAYS = [844, 390];
const CELL = 9, MARGIN = 9;

const wait = milliseconds => new Promise(resume => setTimeout(resume, milliseconds));
const event = (target, name) => new Promise(resume => target.addEventListener(name, resume, {once: true}));

function expect(actual, expected, what = "") {
    if (JSON.stringify(actual) !== JSON.stringify(expected))
        throw new Error(`${what} ${JSON.stringify(actual)} is not ${JSON.stringify(expected)}`);
}

async function open(address, [width, height] = LAPTOP) {
    const frame = Object.assign(document.createElement("iframe"), {src: address, width, height});
    document.body.replaceChildren(frame);
    await event(frame, "load");
    await wait(10);
    const window = frame.contentWindow, page = window.document, get = id => page.getElementById(id);
    return {
        window, page, get,
        box: id => get(id).getBoundingClientRect(),
        cycle: () => Number(get("picture").textContent.match(/cycle (\d+)/)[1]),
        // Returns whether the browser is left to do what it usually does with the key.
        press: key => page.activeElement.dispatchEvent(
            new window.KeyboardEvent("keydown", {key, bubbles: true, cancelable: true})),
    };
}

// The characters that are drawn, each with the row and column of the cell that its middle falls in.
function drawnCharacters(svg) {
    return [...svg.querySelectorAll("text")].flatMap(text => {
        expect(text.getNumberOfChars(), text.textContent.length, `the characters drawn of '${text.textContent}'`);
        const row = text.parentNode.transform.baseVal[0].matrix.f / 18;
        return [...text.textContent].map((character, index) => {
            const {x, width} = text.getExtentOfChar(index);
            return {character, text, index, row, middle: (x + width / 2 - MARGIN) / CELL};
        });
    });
}

function expectEvenColumns(svg) {
    const characters = drawnCharacters(svg);
    expect(characters.length > 100, true, "there is text:");
    for (const {text, index, middle} of characters) {
        const first = (Number(text.getAttribute("x")) - MARGIN) / CELL;
        expect(Math.abs(middle - (first + index + 0.5)) < 0.2, true, `character ${index} of '${text.textContent}':`);
    }
}

// `columnsOf` gives the cells that a character takes in a terminal.
async function expectSameAsTerminal(name, columnsOf = () => 1) {
    const lines = (await open(name + ".txt")).page.body.textContent.replace(/\x1b\[[\d;]*m/g, "").split("\n");
    const cells = lines.map(line => [...line].flatMap(character => Array(columnsOf(character)).fill(character)));
    const characters = drawnCharacters((await open(name + ".svg")).page);
    for (const {character, row, middle} of characters)
        expect(character, cells[row][Math.floor(middle)], `row ${row}, column ${Math.floor(middle)}:`);
    const letters = text => text.replace(/[^\p{L}\d]/gu, "");
    expect(letters(characters.map(({character}) => character).join("")), letters(lines.join("")));
}

const checks = {
    async "a picture has each character where the terminal has it"() {
        await expectSameAsTerminal("banks");
        await expectSameAsTerminal("scripts", character => /\p{Script=Han}/u.test(character) ? 2 : 1);
    },

    async "an animated picture has each character in its column"() {
        expectEvenColumns((await open("animated.svg")).page);
    },

    async "a page has each character in its column"() {
        for (const size of [PROJECTOR, UPRIGHT, SIDEWAYS])
            expectEvenColumns((await open("banks.html#4", size)).get("picture"));
    },

    // The first steps of two-fetch-units stand at cycles 0, 3 and 16.
    async "keys and buttons move through time"() {
        const {get, cycle, press} = await open("lesson.html");
        const after = async (act, milliseconds = 0) => (act(), await wait(milliseconds), cycle());
        expect(cycle(), 0);
        expect(await after(() => press("ArrowRight")), 1);
        expect(await after(() => press("PageDown"), 5000), 3);
        expect(await after(() => (press("PageDown"), press("PageDown"))), 16);
        expect(await after(() => get("earlier").click()), 15);
        expect(await after(() => get("previous").click()), 3);
        expect(await after(() => get("later").click()), 4);
        expect(await after(() => get("next").click(), 5000), 16);
        expect(await after(() => press("End")), 221, "the run with one scheduler ends in cycle");
        expect(get("next").getAttribute("aria-disabled"), "true");
        expect(await after(() => press("Home")), 0);
        expect(await after(() => press(" "), 500), 3);
        expect(get("play").textContent, "Pause");
        expect(await after(() => press(" "), 30000), 3);
        expect(get("play").textContent, "Play");
    },

    async "between two steps the words are about the cycle"() {
        const {get, press} = await open("lesson.html#3");
        expect([get("place").textContent.slice(0, 9), get("words").textContent.slice(0, 19)],
               ["Step 3 of", "While warps 0 and 1"]);
        press("ArrowLeft");
        expect(get("place").textContent, "Between steps 2 and 3");
        expect(get("words").textContent.slice(0, 3), "W0 ");
    },

    async "the address follows the step, and Back and Forward work"() {
        const {window, cycle, press, get} = await open("lesson.html");
        const travel = async steps => (window.history.go(steps), await event(window, "hashchange"), cycle());
        for (const address of ["#2", "#3"]) {
            press("PageDown");
            await wait(5000);
            expect(window.location.hash, address);
        }
        expect([await travel(-1), await travel(-1), await travel(2)], [3, 0, 16]);
        get("time").value = 5;
        get("time").dispatchEvent(new Event("input"));
        get("time").dispatchEvent(new Event("change"));
        expect([cycle(), window.location.hash], [5, "#2"]);
        expect((await open("lesson.html#99")).cycle(), 0);
    },

    async "Space presses the button that has the focus"() {
        const {get, press} = await open("lesson.html#2");
        get("previous").focus();
        expect([press(" "), get("play").textContent], [true, "Play"]);
    },

    async "buttons are labelled, and nothing moves or is cut off"() {
        for (const size of [PROJECTOR, LAPTOP, UPRIGHT, SIDEWAYS]) {
            const {page, get, box, press} = await open("banks.html", size);
            const buttons = [...page.querySelectorAll("button")], links = ["index", "next-lesson"];
            expect(buttons.map(button => button.textContent), ["Previous step", "Play", "Next step", "Earlier", "Later"]);
            const controls = [...buttons.map(button => button.id), ...links, "time"];
            const ids = [...controls, "picture", "words"], places = ids.map(box);
            for (const [index, {left, top, right, bottom}] of places.entries())
                expect(left >= 0 && top >= 0 && right <= size[0] && bottom <= size[1], true, `${ids[index]} at ${size}:`);
            for (const id of controls)
                expect(Math.min(box(id).width, box(id).height) >= 44, true, `a finger can hit ${id} at ${size}:`);
            for (let presses = 0; presses < 12; presses++) {
                press("PageDown");
                expect(ids.map(box), places, `at ${size}:`);
                expect(get("words").scrollHeight, get("words").clientHeight, `the height of the words at ${size}:`);
            }
        }
    },

    async "the picture is whole and large enough to read"() {
        for (const [size, pixels] of [[PROJECTOR, 26], [UPRIGHT, 10.4], [[390, 664], 9.8], [SIDEWAYS, 12.4]]) {
            const {page, box} = await open("banks.html#4", size);
            const paper = page.querySelector("#picture rect"), drawn = paper.getBoundingClientRect(), room = box("picture");
            expect(drawn.width <= room.width + 1 && drawn.height <= room.height + 1, true, `it fits at ${size}:`);
            const fontSize = 14.95 * paper.getScreenCTM().a;
            expect(fontSize >= pixels, true, `text of ${fontSize} pixels at ${size}:`);
        }
    },

    async "a range of cycles has no steps and no links"() {
        const {page, get, cycle, press} = await open("range.html");
        expect([cycle(), get("next").offsetWidth, get("previous").offsetWidth, page.links.length], [3, 0, 0, 0]);
        press(" ");
        await wait(5000);
        expect([cycle(), get("play").textContent], [5, "Play"]);
    },

    async "users' text stays text"() {
        const {page, get, cycle} = await open("hostile.html");
        await wait(500);
        const title = "</title><script>document.title='run'</script>$frames$";
        expect([page.title, page.querySelector("h1").textContent, page.images.length, cycle()], [title, title, 0, 0]);
        expect(get("words").textContent, "<!--<script></script><img src=x onerror=\"document.title='run'\">&amp;");
        expect(get("index").getAttribute("href"), "\"><img src=x>&amp;");
    },
};

window.addEventListener("load", async () => {
    const failures = [];
    for (const [name, check] of Object.entries(checks))
        await check().catch(error => failures.push(`FAILED ${name}: ${error.message}\n`));
    document.body.textContent = `${failures.join("")}${Object.keys(checks).length - failures.length} checks passed`;
});
