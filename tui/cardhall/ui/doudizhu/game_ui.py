from cardhall.ui.doudizhu.felt import DouDizhuFelt
from cardhall.ui.doudizhu.help import help_blocks
from cardhall.ui.doudizhu.pane import DouDizhuPane
from cardhall.ui.game_ui import GameUI

GAME_UI = GameUI(DouDizhuFelt, DouDizhuPane, help_blocks)
