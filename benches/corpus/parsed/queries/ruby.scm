[(method name: (_) @text.method_names) (singleton_method name: (_) @text.method_names)] @line.methods
(singleton_method) @line.singleton_methods
(method parameters: (_) @text.parameter_lists) @line.methods_with_parameters
[(class name: (_) @text.class_names) (module name: (_) @text.class_names)] @line.classes_and_modules
[(class) (module) (method) (singleton_method)] @line.definitions
[(if condition: (_) @text.conditions) (unless condition: (_) @text.conditions) (elsif condition: (_) @text.conditions)] @line.conditionals
(if) @line.if_statements
[(if_modifier condition: (_) @text.modifier_conditions) (unless_modifier condition: (_) @text.modifier_conditions)] @line.modifiers
(when pattern: (_) @text.case_values) @line.cases
(return) @line.returns
(do_block) @line.do_blocks
(block_parameters) @text.block_parameters
(comment) @block.comments @text.comments
[(assignment) (operator_assignment)] @line.assignments
(assignment left: (identifier) @text.assigned_variables) @line.variable_assignments
(assignment left: (instance_variable) @text.assigned_instance_variables) @line.instance_variable_assignments
(assignment left: (constant) @text.constant_names) @line.constants
(assignment right: (_) @text.assigned_values)
(call method: (_) @key) @line.calls_of.by_key
(call receiver: [(identifier) (constant) (instance_variable)] @key method: (_) @text.methods_of.by_key) @line.calls_on.by_key
(call receiver: (_) method: (_) @text.called_methods)
(call method: (_) @key arguments: (argument_list . (_) @string.first_arguments_of.by_key))
(argument_list . (string) @string.first_string_arguments)
(pair key: (_) @string.hash_keys) @line.hash_entries
(pair key: (_) @key value: (_) @string.values_of.by_key)
(element_reference object: (_) . (_) @text.subscripts)
(instance_variable) @text.instance_variables
(simple_symbol) @text.symbols
(interpolation (_) @text.interpolations)
(scope_resolution name: (_) @text.scoped_constants)
(string) @string.strings
