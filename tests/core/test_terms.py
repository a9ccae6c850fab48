"""One word for one thing, as docs/contributing/architecture.md lists them."""

import re
from pathlib import Path

import pytest

from tests.core.test_catalogue import TRANSLATIONS, assert_none, catalogue

DOCS = Path(__file__).parents[2] / "docs"
# A pattern that must not be there, and what to write.
REJECTED = {
    "zh": {
        "电脑": "机器人, or 设备",
        "战绩|历史": "记录",
        "共享牌桌|多人牌桌": "多人桌",
        "主人": "管理员",
        "每日一局": "每日挑战",
        "偏离点|指数打法": "偏离指数",
        "注码(?!表)": "注额",
        "最小注|最低下注": "最低注",
        "弃牌盘": "弃牌盒",
        "分值": "计数值",
        "二十一点": "21点",
        "回车": "Enter",
        "漏洞": "弱点",
        "一赔一": "等额赔付",
        "牌局文件": "牌谱文件",
        "升起": "选中",
        "[“”]": "「」",
    },
    "ja": {
        "親": "ディーラー",
        "(?<!})卓": "テーブル",
        "ラウンド": "ハンド",
        "マッチ": "試合",
        "戦績": "履歴",
        "チャート": "戦略表",
        "レビュー": "振り返り",
        "ドリル": "練習",
        "管理者": "ホスト",
        "控除率": "ハウスエッジ",
        "(?<!ト)ランプ|ベットランプ": "ベット表",
        "ダブルダウン": "ダブル",
        "賭け金": "ベット",
        "エキスパート": "上級",
        "入札": "ビッド",
        "ホール(?!カード)": "サーバー",
        "コース": "講座",
        "友達": "友だち",
        "制限時間|時間制限": "持ち時間",
        "スコア": "得点",
        "〜": "～",
        r"[}\d] (ハンド|人|位|秒|回|件|枚|ユニット)": "no space before a counter",
    },
}


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_no_rejected_word_is_shown(language):
    """The words that the palette searches are not shown, and should have the synonyms."""
    texts = {key: text for key, text in catalogue(language).items() if not key.endswith("words")}
    texts |= {page.name: page.read_text("utf-8") for page in DOCS.glob(f"{language}.md")}
    faults = [
        f"{key}: {found[0]} (write {chosen})"
        for key, text in texts.items()
        for pattern, chosen in REJECTED[language].items()
        if (found := re.search(pattern, text))
    ]
    assert_none(faults, f"Rejected words in {language}")
