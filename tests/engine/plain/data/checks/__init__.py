from grader import Assignment

ASSIGNMENT = Assignment("All of Python", parts=["zoo", "quiz"], given=["words.txt"])
