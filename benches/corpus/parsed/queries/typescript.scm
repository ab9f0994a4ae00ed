; These extend javascript.scm.
(interface_declaration name: (_) @text.interface_names) @line.interfaces
(type_alias_declaration name: (_) @text.type_alias_names) @line.type_aliases
[(interface_declaration) (type_alias_declaration) (enum_declaration)] @line.type_declarations
(property_signature name: (_) @text.property_names) @line.property_signatures
(property_signature name: (_) @text.optional_property_names "?") @line.optional_properties
(property_signature type: (type_annotation (_) @text.property_types))
(method_signature name: (_) @text.method_signature_names) @line.method_signatures
(public_field_definition name: (_) @text.field_names) @line.fields
((accessibility_modifier) @line.members_with.by_text)
(required_parameter pattern: (identifier) @text.parameter_names type: (type_annotation (_) @text.parameter_types))
(_ return_type: (type_annotation (_) @text.return_types))
(type_annotation (_) @text.type_annotations)
(generic_type name: (_) @text.generic_types)
