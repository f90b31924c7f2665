"""The syntax tree. It mirrors the text: each class is a rule or an alias of grammar/rules.lark."""

from dsl.ast.declarations import *
from dsl.ast.expressions import *
from dsl.ast.phrases import *
from dsl.ast.scenarios import *
from dsl.ast.statements import *
