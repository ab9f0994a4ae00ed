[(import_statement) (import_from_statement)] @line.imports
(import_from_statement) @line.from_imports
(import_statement) @line.plain_imports
(function_definition name: (_) @text.function_names) @line.functions
(module (function_definition name: (_) @text.top_level_function_names) @line.top_level_functions)
(class_definition body: (block [(function_definition name: (_) @text.method_names @line.methods) (decorated_definition (function_definition name: (_) @text.method_names @line.methods))]))
(function_definition name: (_) @text.test_names @line.tests (#match? @text.test_names "^test"))
(class_definition name: (_) @text.class_names) @line.classes
[(class_definition name: (_) @text.declared_names) (function_definition name: (_) @text.declared_names)] @line.definitions
(class_definition superclasses: (argument_list . (_) @text.base_classes))
(decorator) @line.decorators
(decorator [(identifier) @text.decorator_names (attribute) @text.decorator_names (call function: (_) @text.decorator_names)])
[(for_statement) (while_statement)] @line.loops
(for_statement left: (_) @text.loop_variables right: (_) @text.iterated_expressions) @line.for_loops
(if_statement) @line.if_statements
[(if_statement condition: (_) @text.conditions) (elif_clause condition: (_) @text.conditions)] @line.conditionals
[(if_statement) (elif_clause) (else_clause)] @line.branches
[(try_statement) (except_clause) (finally_clause)] @line.exception_handling
(with_statement) @line.with_statements
(return_statement) @line.returns
(return_statement (_) @text.returned_expressions)
[(return_statement) (raise_statement)] @line.exits
(raise_statement) @line.raises
(raise_statement (call function: (_) @text.raised_types))
(assert_statement . (_) @text.asserted_expressions) @line.assertions
(comment) @block.comments @text.comments
(assignment) @line.assignments
(assignment left: (identifier) @text.assigned_variables) @line.variable_assignments
(assignment right: (_) @text.assigned_values)
(assignment left: (attribute object: (identifier) @key attribute: (_) @text.assigned_attributes.by_key)) @line.attribute_assignments.by_key
(module (expression_statement (assignment left: (_) @text.top_level_variables) @line.top_level_assignments))
(expression_statement (call) @line.call_statements)
(call function: (_) @key) @line.calls_of.by_key
(call function: (attribute object: (_) @key attribute: (_) @text.methods_of.by_key)) @line.calls_on.by_key
(call function: (attribute attribute: (_) @text.called_methods))
(call function: (_) @key arguments: (argument_list . (_) @string.first_arguments_of.by_key))
(call arguments: (argument_list . (string) @string.first_string_arguments))
(attribute object: (identifier) @key attribute: (_) @text.attributes_of.by_key)
(keyword_argument name: (_) @text.keyword_names @key value: (_) @string.keyword_values.by_key)
(pair key: (string) @string.dictionary_keys) @line.dictionary_entries
(pair key: (_) @key value: (_) @string.values_of.by_key)
(subscript subscript: (_) @text.subscripts)
(subscript subscript: (string) @string.string_subscripts)
(import_from_statement module_name: (_) @text.imported_modules)
(function_definition return_type: (_) @text.return_types)
(function_definition parameters: (_) @text.parameter_lists)
[(typed_parameter type: (_) @text.parameter_types) (typed_default_parameter type: (_) @text.parameter_types)]
(string) @text.strings
