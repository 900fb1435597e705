package java

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/lang"
)

var namesPart = lang.Names{
	Declares: strings.Fields(`variable_declarator.name formal_parameter.name catch_formal_parameter.name
		enhanced_for_statement.name method_declaration.name class_declaration.name interface_declaration.name
		enum_declaration.name record_declaration.name constructor_declaration.name annotation_type_declaration.name
		annotation_type_element_declaration.name enum_constant.name lambda_expression.parameters inferred_parameters.
		resource.name type_parameter. instanceof_expression.name`),
	Builtins: append(strings.Fields(`String StringBuilder StringBuffer System Math Object Integer Long Double Float Boolean
		Character Byte Short Number Exception RuntimeException IllegalArgumentException IllegalStateException Override Thread
		Runnable Iterable Comparable`), slices.Sorted(maps.Keys(homes))...),
	Members: strings.Fields(`length size get set add addAll remove put contains containsKey getOrDefault keySet values
		entrySet isEmpty equals hashCode toString compareTo charAt substring indexOf split trim replace toLowerCase
		toUpperCase toCharArray startsWith endsWith append reverse valueOf parseInt stream map filter collect toList sorted
		sort forEach of asList join abs max min pow sqrt out println printf format`),
	Modules: strings.Fields(`java util function stream concurrent regex io nio file math time text net`),
	Foreign: map[string]string{
		"bool": "boolean", "None": "null", "self": "this", "length": "size", "size": "length", "push": "add", "append": "add",
	},
	MembersOf: lang.CheckedMembers,
	Imports:   imports,
	Import:    addImport,
	Installed: addInstalled,
	Export: func(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
		for other := range s.Mentioning(s.Error.Name) {
			for _, d := range other.Declarations() {
				member := d.By.Enclosing("method_declaration", "field_declaration", "class_declaration")
				if d.Name.Text() != s.Error.Name || !d.Scope.Is(kinds.Class...) && d.Scope != other.Root || member == nil {
					continue
				}
				why := s.Error.Name + " is used outside its class, so it must be public."
				if private := member.Part(0).First("private"); private != nil {
					proposals = append(proposals, lang.Propose(why, other.Replace(private, "public")).
						Despite(evidence.AsMeant, s.Error.Name+" is declared private, so its use may be the mistake."))
				} else if !strings.Contains(member.Part(0).Text(), "@") {
					proposals = append(proposals, lang.Propose(why, other.Before(member, "public ")).Because(lang.Exported))
				}
			}
		}
		return proposals
	},
	Declare: func(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
		if use := s.Named(); use.Up().Is("assignment_expression") && use.Field == "left" && use.Sibling(1).Is("=") {
			return []lang.Proposal{lang.Guess(use.Text()+" is assigned and never declared.", s.Before(use, "var "))}
		}
		return nil
	},
}
