"""Random Markdown files, with the mistakes that authors really make."""

import json
from random import Random

WORDS = [
    *["review", "deploy", "the", "schema", "tests", "when", "a", "user", "asks", "for", "release"],
    *["notes", "and", "check", "logs", "before", "merging", "PDF", "files", "with", "API", "keys"],
]
ODD_PHRASES = [
    *["Use when: asked", "issue #12", "C#", "a <b> tag", "R&D", "it's", '"quoted"', "50%"],
    *["café", "日本語", "🚀", "a --- b", "[draft]", "{x}", "`code`", "**bold**", "x > y", "a, b"],
    *["https://example.com/a", "two  spaces", "back\\slash", "@team", "ends:", "a | b", "wow!"],
]
EXTRA_FIELDS = [
    *["license: MIT", "version: 1.0", "allowed-tools: Read, Grep", "allowed-tools: [Read, Bash]"],
    *["allowed-tools:\n  - Read\n  - Bash(git add:*)", "metadata:\n  author: docs\n  version: 2"],
    *["argument-hint: [file]", "argument-hint: [a] [b]", 'argument-hint: "<path>"', "model: opus"],
    *["disable-model-invocation: true", "disable-model-invocation: false", "user-invocable: false"],
    *['disable-model-invocation: "true"', "when_to_use: Asked to ship", "when_to_use: Use: now"],
    *["tags: [a, b]", "# a comment", "metadata:\n\tauthor: docs", "compatibility: Needs git"],
    *["metadata:\n  name: inner", "notes: |\n  One\n  Two", "license: MIT\nlicense: ISC"],
]
PATTERNS = [
    *["src/**", "src/**/*.ts", "**/*.ts", "*.md", "app/**", "**/*.{ts,py}", "/src/*", "./src/**"],
    *["**", "**/*", "lib/", "!**/*.py", "api/*.ts", "**/api/**", "*.PY", "app/src/*.ts", "docs"],
]


def sentence(random: Random, odd: float = 0.0) -> str:
    length = random.choice([3, 5, 8, 12, 20, 20, 40] * 4 + [190, 300])
    words = random.choices(WORDS, k=length)
    while random.random() < odd:
        words.insert(random.choice([0, random.randrange(length), length]), random.choice(ODD_PHRASES))
    return " ".join(words)


def scalar(random: Random, text: str) -> str:
    """What follows a key's colon, in one of YAML's styles."""
    words = text.split(" ")
    wrapped = "\n  ".join(" ".join(words[start : start + 7]) for start in range(0, len(words), 7))
    return random.choice(
        [
            *[f" {text}"] * 8,
            *[f" {json.dumps(text, ensure_ascii=False)}"] * 2,
            " '{}'".format(text.replace("'", "''")),
            f' "{text}"',
            f" {wrapped}",
            f"\n  {wrapped}",
            *(f" {indicator}\n  {wrapped}" for indicator in (">", ">-", "|", "|-")),
        ]
    )


def described(random: Random, name: str, extra: list[str] | None = None) -> str:
    """A skill, a command or a subagent."""
    fields = [f"name: {name}"] if random.random() < 0.92 else []
    if random.random() < 0.94:
        fields.append("description:" + scalar(random, sentence(random, odd=0.4)))
    fields += random.sample(EXTRA_FIELDS, k=random.choice([0, 0, 0, 1, 1, 2])) + (extra or [])
    if random.random() < 0.2:
        random.shuffle(fields)
    opener = random.choice(["---"] * 40 + ["--- ", "\n---"])
    closer = random.choice(["---"] * 40 + ["--- ", "----", ""])
    body = random.choice(["", "# Title\n\n"]) + sentence(random, odd=0.2)
    return as_saved(random, "\n".join([opener, *fields, closer, body, ""]))


def scope(random: Random, key: str) -> str:
    patterns = random.sample(PATTERNS, k=random.choice([1, 1, 2, 3]))
    return random.choice(
        [
            f"{key}: {json.dumps(patterns)}",
            f'{key}: "{", ".join(patterns)}"',
            f"{key}: {','.join(patterns)}",
            f"{key}:" + "".join(f'\n  - "{pattern}"' for pattern in patterns),
        ]
    )


def instructions(random: Random, imports: list[str], header: str | None = None) -> str:
    shapes = [
        "@{}",
        "@{}",
        "See @{} first.",
        "- @{}",
        "Read @{}.",
        "`@{}`",
        "```\n@{}\n```",
        "(@{})",
    ]
    blocks = [f"Mark {random.randrange(10**6)}: {sentence(random)}."]
    blocks += [random.choice(shapes).format(path) for path in imports]
    blocks += random.sample(["# Notes", "<!-- aside -->", "a <!-- b --> c"], k=random.randrange(2))
    random.shuffle(blocks)
    frontmatter = f"---\n{header}\n---\n" if header else ""
    return as_saved(random, frontmatter + "\n\n".join(blocks) + "\n")


def as_saved(random: Random, text: str) -> str:
    if random.random() < 0.12:
        text = text.replace("\n", "\r\n")
    return "\ufeff" + text if random.random() < 0.04 else text
