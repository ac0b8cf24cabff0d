"""The hints for mistakes that any task can have."""

CHANGES = "Does it assign to, add to or remove from something that it was given? Can you build a new value instead?"
NO_RETURN = "Does it return its answer? Printing a value shows it, but does not hand it to the caller."
BARE_NUMBERS = "The numbers are right. Which class should hold them?"
MISNAMED = "Is each attribute stored on self, under exactly the name that the handout gives?"
NO_PRINT = "Does it print its text? Returning a value hands it to the caller, but does not show it."
NO_CHANGE = (
    "Does it change what it is given? Assigning to a parameter, or returning a new value, leaves that as it was."
)
