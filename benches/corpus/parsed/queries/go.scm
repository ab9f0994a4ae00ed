(import_spec path: (_) @string.imported_paths) @line.imports
[(function_declaration name: (_) @text.declared_names) (method_declaration name: (_) @text.declared_names)] @line.functions_and_methods
(function_declaration name: (_) @text.function_names) @line.functions
(method_declaration name: (_) @text.method_names) @line.methods
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @key @text.receiver_types))) @line.methods_on.by_key
(source_file (_ result: (_) @text.return_types))
(source_file [(function_declaration) (method_declaration) (type_declaration) (var_declaration) (const_declaration)] @line.top_level_declarations)
(type_spec name: (_) @text.type_names) @line.types
(field_declaration name: (_) @text.field_names type: (_) @text.field_types) @line.fields
(field_declaration tag: (_) @string.field_tags) @line.tagged_fields
(const_spec name: (_) @text.constant_names) @line.constants
(parameter_declaration type: (_) @text.parameter_types)
(short_var_declaration left: (_) @text.declared_variables right: (_) @text.initializers) @line.short_declarations
(statement_list [(short_var_declaration) (var_declaration)] @line.variable_declarations)
(statement_list (assignment_statement left: (_) @text.assignment_targets) @line.assignments)
(for_statement) @line.loops
(range_clause right: (_) @text.iterated_expressions) @line.range_loops
(if_statement condition: (_) @text.conditions) @line.if_statements
(if_statement initializer: (_)) @line.if_statements_with_initializer
[(expression_case value: (_) @text.case_values) (type_case type: (_) @text.case_values)] @line.cases
(return_statement) @line.returns
(return_statement (_) @text.returned_expressions)
(defer_statement) @line.defers
(comment) @block.comments @text.comments
(source_file (comment) @block.top_level_comments)
(expression_statement (call_expression) @line.call_statements)
(call_expression function: (_) @key) @line.calls_of.by_key
(call_expression function: (selector_expression operand: (identifier) @key field: (_) @text.methods_of.by_key)) @line.calls_on.by_key
(call_expression function: (selector_expression field: (_) @text.called_methods))
(call_expression function: (_) @key arguments: (argument_list . (_) @string.first_arguments_of.by_key))
(argument_list . (interpreted_string_literal) @string.first_string_arguments)
(selector_expression operand: (identifier) @key field: (_) @text.fields_of.by_key)
(keyed_element . (_) @string.literal_keys) @line.keyed_elements
(keyed_element . (_) @key (_) @string.values_of.by_key) @line.elements_with.by_key
(index_expression index: (_) @text.subscripts)
(interpreted_string_literal) @string.strings
