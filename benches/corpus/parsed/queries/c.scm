(preproc_include path: (_) @text.included_paths) @line.includes
(preproc_include path: (system_lib_string)) @line.system_includes
(preproc_include path: (string_literal) @string.local_includes) @line.local_includes
[(preproc_def name: (_) @text.macro_names) (preproc_function_def name: (_) @text.macro_names)] @line.macros
(preproc_def value: (_) @text.macro_values) @line.constant_macros
(preproc_function_def name: (_) @text.function_macro_names) @line.function_macros
[(preproc_if) (preproc_ifdef)] @line.preprocessor_conditionals
["#if" "#ifdef" "#ifndef" "#else" "#elif" "#endif" "#include" "#define" (preproc_directive)] @line.directives
(function_definition declarator: [(function_declarator declarator: (_) @text.function_names @line.functions) (pointer_declarator (function_declarator declarator: (_) @text.function_names @line.functions))])
(function_definition type: (_) @text.return_types)
(declaration declarator: [(function_declarator declarator: (_) @text.prototype_names @line.prototypes) (pointer_declarator (function_declarator declarator: (_) @text.prototype_names @line.prototypes))])
(compound_statement (declaration type: (_) @text.local_types) @line.local_variables)
(init_declarator declarator: (identifier) @text.initialized_variables)
(field_declaration) @line.fields
(field_declaration declarator: [(field_identifier) @text.field_names (pointer_declarator (field_identifier) @text.field_names)])
(enumerator name: (_) @text.enumerator_names) @line.enumerators
(type_definition declarator: (_) @text.typedef_names) @line.typedefs
(struct_specifier name: (_) @text.struct_names)
(parameter_declaration type: (_) @text.parameter_types)
[(for_statement) (while_statement)] @line.loops
(for_statement) @line.for_loops
(if_statement condition: (_ (_) @text.conditions)) @line.if_statements
[(if_statement) (else_clause)] @line.branches
(case_statement value: (_) @text.case_values) @line.cases
(return_statement) @line.returns
(return_statement (_) @text.returned_expressions)
[(return_statement) (goto_statement) (break_statement) (continue_statement)] @line.jumps
(comment) @block.comments @text.comments
(expression_statement (assignment_expression left: (_) @text.assignment_targets right: (_) @text.assigned_values) @line.assignments)
(expression_statement (call_expression function: (_) @text.statement_callees) @line.call_statements)
(call_expression function: (_) @key) @line.calls_of.by_key
(call_expression function: (identifier) @text.called_functions)
(call_expression function: (_) @key arguments: (argument_list . (_) @string.first_arguments_of.by_key))
(call_expression arguments: (argument_list . (string_literal) @string.first_string_arguments))
(field_expression argument: (identifier) @key field: (_) @text.fields_of.by_key)
(field_expression field: (_) @text.accessed_fields)
(string_literal) @string.strings
