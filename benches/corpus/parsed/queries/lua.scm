(function_declaration name: (_) @text.function_names parameters: (_) @text.parameter_lists) @line.functions
(function_declaration "local" name: (_) @text.local_function_names) @line.local_functions
(function_declaration name: [(dot_index_expression field: (_) @text.method_names) (method_index_expression method: (_) @text.method_names)]) @line.methods
[(function_declaration) (function_definition)] @line.all_functions
(variable_declaration) @line.variable_declarations
(chunk (variable_declaration) @line.top_level_variables)
(block (variable_declaration) @line.nested_variables)
(variable_declaration (assignment_statement (variable_list . (_) @text.declared_variables) (expression_list) @text.initializers))
(block (assignment_statement (variable_list) @text.assignment_targets) @line.assignments)
[(for_statement) (while_statement) (repeat_statement)] @line.loops
(if_statement) @line.if_statements
[(if_statement condition: (_) @text.conditions) (elseif_statement condition: (_) @text.conditions)] @line.conditionals
[(if_statement) (elseif_statement) (else_statement)] @line.branches
(return_statement) @line.returns
(return_statement (_) @text.returned_expressions)
(comment) @block.comments
(block (function_call) @line.call_statements)
(function_call name: (_) @key) @line.calls_of.by_key
(function_call name: (method_index_expression method: (_) @text.called_methods)) @line.method_calls
(function_call name: (_) @key arguments: (arguments . (_) @string.first_arguments_of.by_key))
(arguments . (string) @string.first_string_arguments)
(dot_index_expression table: (identifier) @key field: (_) @text.fields_of.by_key)
(bracket_index_expression field: (_) @text.subscripts)
(field name: (_) @string.table_keys @key value: (_) @string.values_of.by_key) @line.table_entries
(string) @string.strings
