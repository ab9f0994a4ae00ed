(namespace_use_declaration (namespace_use_clause) @text.imported_paths) @line.imports
[(method_declaration name: (_) @text.function_names @line.functions) (function_definition name: (_) @text.function_names @line.functions)]
(method_declaration (visibility_modifier) @key name: (_) @line.methods_with.by_key @text.method_names_with.by_key)
(method_declaration return_type: (_) @text.return_types)
(method_declaration parameters: (_) @text.parameter_lists)
(simple_parameter name: (_) @text.parameter_names)
(simple_parameter type: (_) @text.parameter_types)
(property_declaration (property_element name: (_) @text.property_names)) @line.properties
(const_declaration (const_element . (name) @text.constant_names)) @line.constants
[(for_statement) (foreach_statement) (while_statement)] @line.loops
(foreach_statement . (_) @text.iterated_expressions) @line.foreach_loops
(if_statement condition: (_ (_) @text.conditions)) @line.if_statements
[(if_statement) (else_if_clause) (else_clause)] @line.branches
(case_statement value: (_) @text.case_values) @line.cases
(return_statement) @line.returns
(return_statement (_) @text.returned_expressions)
(throw_expression) @line.throws
(comment) @block.comments
((comment) @block.line_comments (#match? @block.line_comments "^//"))
((comment) @block.block_comments (#match? @block.block_comments "^/[*]"))
(expression_statement (assignment_expression right: (_) @text.assigned_values) @line.assignments)
(assignment_expression left: (variable_name) @text.assigned_variables) @line.variable_assignments
(assignment_expression left: (member_access_expression name: (_) @text.assigned_properties)) @line.property_assignments
(expression_statement [(member_call_expression) (function_call_expression) (scoped_call_expression)] @line.call_statements)
(function_call_expression function: (_) @key @text.called_functions) @line.calls_of.by_key
(member_call_expression name: (_) @text.called_methods @line.method_calls_of.by_text)
(member_call_expression object: (variable_name) @key name: (_) @text.methods_of.by_key) @line.calls_on.by_key
(scoped_call_expression name: (_) @text.static_methods) @line.static_calls
(member_access_expression object: (variable_name) @key name: (_) @text.properties_of.by_key)
(arguments . (argument (string) @string.first_string_arguments))
(object_creation_expression [(name) (qualified_name)] @text.constructed_types) @line.constructions
(array_element_initializer . (_) @string.array_keys @key "=>" (_) @string.values_of.by_key) @line.array_entries
(subscript_expression (_) (string) @string.string_subscripts)
(variable_name) @text.variables
