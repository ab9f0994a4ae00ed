(import_declaration (scoped_identifier) @text.imported_paths) @line.imports
(import_declaration (scoped_identifier name: (_) @text.imported_classes))
(method_declaration type: (_) @text.return_types name: (_) @text.method_names @line.methods)
(method_declaration (modifiers ["public" "private" "protected" "static"] @key) name: (_) @line.methods_with.by_key @text.method_names_with.by_key)
(method_declaration parameters: (_) @text.parameter_lists)
(field_declaration type: (_) @text.field_types declarator: (variable_declarator name: (_) @text.field_names @line.fields))
(field_declaration (modifiers "static" "final") declarator: (variable_declarator name: (_) @text.constant_names @line.constants value: (_) @string.constant_values))
(local_variable_declaration type: (_) @text.local_types declarator: (variable_declarator name: (_) @text.local_names)) @line.local_variables
(formal_parameter type: (_) @text.parameter_types name: (_) @text.parameter_names)
[(annotation name: (_) @text.annotation_names) (marker_annotation name: (_) @text.annotation_names)] @line.annotations
[(for_statement) (enhanced_for_statement) (while_statement)] @line.loops
(if_statement condition: (_ (_) @text.conditions)) @line.if_statements
["if" "else"] @line.branches
[(try_statement) (catch_clause) (finally_clause)] @line.exception_handling
(switch_label (_) @text.case_values) @line.cases
(return_statement) @line.returns
(return_statement (_) @text.returned_expressions)
(throw_statement) @line.throws
[(line_comment) (block_comment)] @block.comments
(line_comment) @block.line_comments @text.line_comments
(block_comment) @block.block_comments
(expression_statement (assignment_expression left: (_) @text.assignment_targets right: (_) @text.assigned_values) @line.assignments)
(expression_statement (method_invocation) @line.call_statements)
(method_invocation name: (_) @key) @line.calls_of.by_key
(method_invocation object: (identifier) @key name: (_) @text.methods_of.by_key) @line.calls_on.by_key
(method_invocation object: (_) name: (_) @text.called_methods)
(method_invocation name: (_) @key arguments: (argument_list . (_) @string.first_arguments_of.by_key))
(argument_list . (string_literal) @string.first_string_arguments)
(object_creation_expression type: [(type_identifier) @text.constructed_types (generic_type (type_identifier) @text.constructed_types)]) @line.constructions
(field_access object: (_) @key field: (_) @text.fields_of.by_key)
(array_access index: (_) @text.subscripts)
(cast_expression type: (_) @text.cast_types)
(string_literal) @string.strings
