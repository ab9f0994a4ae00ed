(rule (targets) @text.targets) @line.rules
(rule (prerequisites) @text.prerequisites)
(recipe_line) @block.recipes
(variable_assignment name: (_) @text.assigned_variables) @line.assignments
(variable_assignment value: (_) @text.assigned_values)
(variable_assignment ["=" ":=" "?=" "+="] @line.assignments_with.by_text)
(variable_assignment name: (_) @text.variables_assigned_with.by_key ["=" ":=" "?=" "+="] @key)
(variable_assignment name: (_) @key value: (_) @text.values_of.by_key) @line.assignments_to.by_key
[(ifeq_directive) (ifneq_directive) (ifdef_directive) (ifndef_directive)] @line.conditionals
(include_directive) @line.includes
(variable_reference (word) @text.referenced_variables @line.references_to.by_text) @text.references
[(function_call) (shell_function)] @line.function_calls
(comment) @block.comments
