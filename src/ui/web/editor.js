// The scenario's text beside the screen, with numbered lines, and an error on its line.
const get = id => document.getElementById(id);
const text = get("text"), numbers = get("numbers"), problem = get("problem");
let badLine = 0;

function drawNumbers() {
    numbers.replaceChildren(...text.value.split("\n").map((_, index) =>
        Object.assign(document.createElement("div"), {textContent: index + 1, className: index + 1 === badLine ? "bad" : ""})));
    numbers.scrollTop = text.scrollTop;
}

export const editedText = () => text.value;

export function showText(value) {
    text.value = value;
    showError(null);
}

// `error` is null, or has a message and maybe a file and a line. `file` is the one that is shown.
export function showError(error, file) {
    const isHere = error?.line > 0 && error.file === file;
    badLine = isHere ? error.line : 0;
    problem.hidden = !error;
    problem.textContent = !error ? "" : isHere ? `Line ${error.line}: ${error.message}`
        : error.line ? `${error.file}:${error.line}: ${error.message}` : error.message;
    drawNumbers();
    if (isHere)
        text.scrollTop = numbers.scrollTop = (badLine - 3) * numbers.firstChild.offsetHeight;
}

text.addEventListener("input", drawNumbers);
text.addEventListener("scroll", () => numbers.scrollTop = text.scrollTop);
