; These extend c.scm.
(template_declaration parameters: (_) @text.template_parameters) @line.templates
[(class_specifier name: (_) @text.class_names body: (_)) (struct_specifier name: (_) @text.class_names body: (_))] @line.classes
(alias_declaration name: (_) @text.alias_names) @line.aliases
(qualified_identifier scope: (_) @key name: [(identifier) @text.names_in.by_key (type_identifier) @text.names_in.by_key (template_type name: (_) @text.names_in.by_key) (template_function name: (_) @text.names_in.by_key)])
(call_expression function: (field_expression field: (_) @text.called_methods))
(call_expression function: (field_expression argument: (identifier) @key)) @line.calls_on.by_key
(function_definition declarator: (function_declarator declarator: (_) @key parameters: (parameter_list (_) @text.last_parameters_of.by_key .))) @line.definitions_of.by_key
(throw_statement) @line.throws
(subscript_argument_list (_) @text.subscripts)
