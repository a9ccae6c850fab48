"""The course: lessons made from a table's rules, their exercises, and the reasons for answers."""
