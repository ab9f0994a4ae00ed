(function_definition name: (_) @text.function_names) @line.functions
(variable_assignment name: (_) @text.assigned_variables) @line.assignments
(variable_assignment value: (_) @text.assigned_values)
(program (variable_assignment name: (_) @text.top_level_variables) @line.top_level_assignments)
(variable_assignment name: (_) @key value: (_) @string.values_of.by_key) @line.assignments_to.by_key
(declaration_command) @line.declarations
(declaration_command [(variable_name) @text.declared_variables (variable_assignment name: (_) @text.declared_variables)])
[(for_statement) (while_statement)] @line.loops
(if_statement) @line.if_statements
[(if_statement) (elif_clause)] @line.conditionals
(if_statement . (_) @text.conditions)
(test_command) @line.tests @text.tests
(test_operator) @text.test_operators
(case_item) @line.cases
(case_item . (_) @text.case_patterns)
(comment) @block.comments @text.comments
(program (comment) @block.top_level_comments)
(command name: (_) @key) @line.calls_of.by_key
(command name: (_) @key . argument: (_) @string.first_arguments_of.by_key)
(command argument: (word) @text.options (#match? @text.options "^--"))
(command_substitution) @line.command_substitutions @text.command_substitutions
(pipeline) @line.pipelines
(list ["&&" "||"] @line.lists_with.by_text)
(file_redirect destination: (_) @text.redirection_targets) @line.redirections
(expansion . (variable_name) @text.braced_variables)
(simple_expansion) @text.simple_expansions
(string) @string.strings
