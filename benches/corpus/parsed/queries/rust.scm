(use_declaration argument: (_) @text.imported_paths) @line.imports
(function_item name: (_) @text.function_names) @line.functions
(source_file (function_item name: (_) @text.top_level_function_names) @line.top_level_functions)
(impl_item body: (declaration_list (function_item name: (_) @text.method_names) @line.methods))
(function_item (visibility_modifier) name: (_) @text.public_function_names) @line.public_functions
(function_item return_type: (_) @text.return_types)
(visibility_modifier) @line.public_items
[(struct_item name: (_) @text.type_names) (enum_item name: (_) @text.type_names) (trait_item name: (_) @text.type_names)] @line.type_declarations
(impl_item type: (_) @text.implementing_types) @line.impl_blocks
(impl_item trait: (_) @text.implemented_traits) @line.trait_impls
(const_item name: (_) @text.constant_names) @line.constants
(mod_item name: (_) @text.module_names) @line.modules
(attribute_item (attribute . (_) @key @text.attribute_names)) @line.attributes @line.attributes_named.by_key
(field_declaration name: (_) @text.field_names type: (_) @text.field_types) @line.fields
(enum_variant name: (_) @text.variant_names) @line.variants
(parameter pattern: (_) @text.parameter_names type: (_) @text.parameter_types)
(let_declaration) @line.variable_declarations
(let_declaration (mutable_specifier)) @line.mutable_variables
(let_declaration pattern: (identifier) @text.declared_variables)
(let_declaration value: (_) @text.initializers)
[(assignment_expression left: (_) @text.assignment_targets) (compound_assignment_expr left: (_) @text.assignment_targets)] @line.assignments
[(for_expression) (while_expression) (loop_expression)] @line.loops
(if_expression condition: (_) @text.conditions) @line.if_expressions
(match_expression value: (_) @text.matched_expressions) @line.matches
(match_arm pattern: (_) @text.arm_patterns) @line.match_arms
(return_expression (_) @text.returned_expressions) @line.returns
(try_expression "?" @line.error_propagations)
(line_comment) @block.comments
(line_comment doc: (_)) @block.doc_comments
(line_comment !doc) @block.plain_comments
(macro_invocation macro: (_) @key @text.macro_names) @line.macro_calls @line.macro_calls_of.by_key
(call_expression function: [(identifier) (scoped_identifier)] @key) @line.calls_of.by_key
(call_expression function: (field_expression field: (_) @text.called_methods @line.method_calls_of.by_text))
(call_expression function: (field_expression value: [(identifier) (self)] @key field: (_) @text.methods_of.by_key)) @line.calls_on.by_key
(call_expression function: (_) @key arguments: (arguments . (_) @string.first_arguments_of.by_key))
(field_expression value: (self) field: (_) @text.members_of_self)
(scoped_identifier path: (identifier) @key name: (_) @text.names_in.by_key)
(field_initializer field: (_) @text.initialized_fields) @line.field_initializers
(string_literal) @string.strings
