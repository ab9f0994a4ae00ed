(import_statement source: (_) @string.imported_modules) @line.imports
(import_specifier name: (_) @text.imported_names)
(export_statement) @line.exports
(function_declaration name: (_) @text.function_names) @line.functions
(program (function_declaration) @line.top_level_functions)
(method_definition name: (_) @text.method_names @line.methods)
(class_declaration name: (_) @text.class_names) @line.classes
[(lexical_declaration) (variable_declaration)] @line.variable_declarations
(lexical_declaration kind: _ @key) @line.declarations_with.by_key
(program [(lexical_declaration) (variable_declaration)] @line.top_level_variables)
(statement_block [(lexical_declaration) (variable_declaration)] @line.local_variables)
(variable_declarator name: (identifier) @text.declared_variables)
(variable_declarator value: (_) @text.initializers)
[(for_statement) (for_in_statement) (while_statement)] @line.loops
(if_statement condition: (parenthesized_expression (_) @text.conditions)) @line.if_statements
[(if_statement) (else_clause)] @line.branches
(switch_case value: (_) @text.case_values) @line.cases
(return_statement) @line.returns
(return_statement (_) @text.returned_expressions)
(throw_statement) @line.throws
[(return_statement) (throw_statement)] @line.exits
(await_expression) @line.awaits
(arrow_function) @line.arrow_functions
(comment) @block.comments
((comment) @block.line_comments @text.line_comments (#match? @text.line_comments "^//"))
((comment) @block.block_comments (#match? @block.block_comments "^/[*]"))
(expression_statement (assignment_expression left: (_) @text.assignment_targets) @line.assignments)
(assignment_expression left: (member_expression object: (_) @key property: (_) @text.assigned_properties.by_key)) @line.property_assignments.by_key
(expression_statement (call_expression) @line.call_statements)
(call_expression function: [(identifier) (member_expression)] @key) @line.calls_of.by_key
(call_expression function: (member_expression object: [(identifier) (this)] @key property: (_) @text.methods_of.by_key)) @line.calls_on.by_key
(call_expression function: (member_expression property: (_) @text.called_methods))
(call_expression function: (_) @key arguments: (arguments . (_) @string.first_arguments_of.by_key))
(call_expression arguments: (arguments . (string) @string.first_string_arguments))
(member_expression object: [(identifier) (this)] @key property: (_) @text.properties_of.by_key)
(new_expression constructor: (_) @text.constructed_types) @line.constructions
(pair key: (_) @string.object_keys) @line.object_entries
(pair key: (_) @key value: (_) @string.values_of.by_key) @line.entries_with.by_key
(subscript_expression index: (_) @text.subscripts)
(function_declaration parameters: (_) @text.parameter_lists)
(string) @string.strings
