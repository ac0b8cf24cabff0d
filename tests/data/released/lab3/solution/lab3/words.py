"""Words."""


def count(text):
    """Return a dict of how often each word is in the text."""
    counts = {}
    for word in text.split():
        counts[word] = counts.get(word, 0) + 1
    return counts


def longest(words):
    """Return the first of the longest words. Raise ValueError if there are none."""
    if not words:
        raise ValueError("no words")
    best = ""
    for word in words:
        if len(word) > len(best):
            best = word
    return best


def shout(words):
    """Put each word of the list into capitals. The list itself changes."""
    for index, word in enumerate(words):
        words[index] = word.upper()


def greet():
    """Ask for a name, and print a greeting."""
    name = input("Your name: ")
    print(f"Hi, {name}!")
