// The part of the address after "#" holds all that another person needs to see the same screen: the
// lesson, the place of place.h, and the scenario's text if it has been changed.
const pipe = (bytes, stream) => new Response(new Blob([bytes]).stream().pipeThrough(stream));

export async function packText(text) {
    const bytes = new Uint8Array(await pipe(text, new CompressionStream("deflate")).arrayBuffer());
    return btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(""));
}

export function unpackText(packed) {
    return pipe(Uint8Array.from(atob(packed), letter => letter.charCodeAt(0)), new DecompressionStream("deflate")).text();
}

export function readAddress() {
    const parts = new URLSearchParams(location.hash.slice(1));
    return {
        name: parts.get("lesson"),
        packed: parts.get("text"),
        place: [...parts].filter(([name]) => name !== "lesson" && name !== "text"),
    };
}

export function addressOf({name, place = [], packed = null}) {
    return `#${new URLSearchParams([["lesson", name], ...place, ...packed ? [["text", packed]] : []])}`;
}
