from cardhall.ui.doudizhu.felt import DouDizhuFelt
from cardhall.ui.doudizhu.help import lesson
from cardhall.ui.doudizhu.pane import DouDizhuPane
from cardhall.ui.faces import Face

FACE = Face(DouDizhuFelt, DouDizhuPane, lesson)
