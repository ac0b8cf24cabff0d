total = 0
while (line := input("Number: ")) != "done":
    total += int(line)
print("Sum:", total)
