//! What people call their columns and their lists, in the common languages.

use std::collections::HashMap;
use std::iter::{repeat, zip};
use std::sync::LazyLock;

use super::shape::{is_among, is_number, is_reference, is_small_word, plain_forms};

// In each list an earlier name wins, so `answer` is read before `word` where a table has both.

const WORD: &str = "answer answers solution antwort lösung loesung lösungswort réponse reponse \
    respuesta solución resposta risposta soluzione antwoord oplossing svar vastaus odpowiedź \
    odpověď cevap ответ відповідь 答え 答案 정답 word words term terms keyword keywords headword \
    entry spelling vocabulary vocab phrase wort wörter begriff vokabel mot mots terme palabra \
    palabras término palavra palavras termo parola parole woord woorden ord sana słowo hasło slovo \
    szó cuvânt kelime kata từ слово слова термин дума λέξη מילה תשובה كلمة الكلمة الإجابة शब्द \
    उत्तर 単語 言葉 单词 词语 單字 단어 concept lemma idiom expression";

const CLUE: &str = "clue clues hint hints question questions definition definitions def meaning \
    description prompt explanation riddle hinweis frage umschreibung beschreibung bedeutung \
    erklärung indice indices définition pista pistas definición definicion pregunta descripción \
    significado dica pergunta definição indizio definizione domanda aanwijzing omschrijving vraag \
    betekenis ledtråd fråga ledetråd spørsmål spørgsmål vihje kysymys podpowiedź wskazówka pytanie \
    definicja opis nápověda otázka legenda meghatározás indiciu definiție ipucu soru tanım anlam anlamlar \
    petunjuk подсказка вопрос определение описание значение підказка питання визначення ορισμός \
    ερώτηση רמז הגדרה تلميح التلميح التعريف السؤال संकेत प्रश्न अर्थ ヒント カギ 問題 意味 提示 线索 释义 \
    问题 힌트 뜻 문제 translation übersetzung traduction traducción перевод meanings translations \
    翻译 含义 desc gloss trans sentence synonym senses";

const POINTS: &str = "points point pts score scores weight punkte punktzahl gewicht puntos \
    puntuación puntaje pontos pontuação punti punteggio punten poäng poeng pisteet punkty \
    puan очки баллы бали вес βαθμοί נקודות نقاط النقاط अंक 点 点数 得点 分数 점수";

/// Points, if the column holds numbers.
const VALUE: &str = "value worth marks priority wert valeur valor valore body";

/// Columns that are neither answers nor clues.
const OTHER: &str = "# № n° id no nr num number index idx row col column x y position direction \
    orientation dir length len letters count enumeration cells category topic theme subject tag \
    tags type group level difficulty date created source author language lang pos url image \
    frequency nummer länge laenge kategorie thema quelle numéro longueur catégorie número \
    categoría номер длина категория тема ipa phonetic phonetics pronunciation audio gender \
    link slug uuid guid deck groups categories topics 音标 词性 aliases alias related see refs references \
    links sources abbreviation abbr directions instructions updated also aka";

/// Columns that are clues only if there is nothing better.
const NOTE: &str = "note notes comment comments example examples usage synonyms antonyms reading \
    pinyin romaji beispiel exemple ejemplo пример 例句 ex forms";

/// Headings that say nothing about the column's use.
const PLAIN: &str = "name title text item front back country capital english \
    spanish french german italian portuguese dutch latin russian japanese chinese deutsch \
    englisch französisch spanisch français anglais español inglés italiano português nederlands \
    русский английский korean greek arabic turkish polish swedish";

/// What a list may be of. Such a word is as likely to be a heading as an answer.
pub const TOPIC: &str = "animal animals bird birds insects pets fruit fruits vegetable vegetables food \
    foods drinks colour colours color colors trees plants flowers sports clothes clothing weather \
    jobs shapes numbers planets countries cities instruments noun nouns verb verbs adjective \
    adjectives adverb adverbs tiere obst gemüse farben animaux légumes couleurs animales frutas verduras \
    colores животные фрукты овощи";

/// Words that teachers put into the title of a list.
const TITLE: &str = "list wordlist words week unit lesson session chapter grade spelling vocabulary vocab \
    crossword puzzle quiz worksheet homework glossary review terms period title topic theme liste wortliste wörter \
    woche lektion kapitel vokabeln kreuzworträtsel mots semaine leçon chapitre vocabulaire lista \
    palabras semana unidad lección vocabulario crucigrama список слова урок кроссворд";

/// What a row that adds up the points is called.
pub const TOTAL: &str = "total totals sum summe gesamt totale итого";

/// What heads each half of a list of clues.
pub const DIRECTION: &str = "across down";

static NAMES: LazyLock<HashMap<&str, (Kind, usize)>> = LazyLock::new(|| {
    let lists = [
        (Kind::Other, OTHER),
        (Kind::Points, POINTS),
        (Kind::Value, VALUE),
        (Kind::Clue, CLUE),
        (Kind::Word, WORD),
        (Kind::Note, NOTE),
        (Kind::Plain, PLAIN),
    ];
    let named = |(kind, list): (Kind, &'static str)| zip(list.split(' '), zip(repeat(kind), 0..));
    lists.into_iter().flat_map(named).collect()
});

/// In a heading of two names, such as `Clue number` or `Word meaning`, the earlier kind decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Other,
    Points,
    Value,
    Clue,
    Word,
    Note,
    Plain,
}

/// A heading that was understood. Among those of one kind, the least is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub kind: Kind,
    /// It has more words than the known name, as `Spelling word` does.
    pub loose: bool,
    rank: usize,
}

pub fn name_of(heading: &str) -> Option<Name> {
    const MAX_WORDS: usize = 3;
    const MAX_BYTES: usize = 80;
    // `clueText` becomes `clue text`.
    let mut spaced = String::new();
    let heading = plain_forms(Some(heading).filter(|text| text.len() <= MAX_BYTES)?);
    for c in heading.chars().take_while(|c| !matches!(c, '(' | '[')) {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let spaced = spaced.replace('İ', "i").to_lowercase();
    let words = spaced.split(|c| " _-/.:*?\"\u{a0}\n".contains(c));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let &(kind, rank) = words.iter().filter_map(|word| NAMES.get(word)).min()?;
    let loose = words.len() > 1;
    let is_phrase = words.len() > MAX_WORDS || loose && words.into_iter().any(is_small_word);
    (!is_phrase).then_some(Name { kind, loose, rank })
}

pub fn kind_of(heading: &str) -> Option<Kind> {
    name_of(heading).map(|name| name.kind)
}

/// Whether a line between a term and its definition is a part of speech, a level or a pronunciation.
pub fn is_aside(text: &str) -> bool {
    let classes = "noun verb adjective adverb pronoun preposition conjunction phrase n v adj adv \
        prep conj pron a1 a2 b1 b2 c1 c2";
    let text = text.rsplit(": ").next().unwrap_or(text);
    let mut words = text
        .split(' ')
        .map(|it| it.trim_matches(['(', ')', '.', ',']));
    words.all(|word| is_among(classes, word)) || is_reference(text)
}

/// Whether the text has a word that is usual in titles.
pub fn sounds_like_title(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    words.any(|word| is_among(TITLE, word))
}

/// Whether the text is like `Lesson 2`.
pub fn is_lesson(text: &str) -> bool {
    (text.split_once(' ')).is_some_and(|(word, rest)| is_among(TITLE, word) && is_number(rest))
}

/// Whether the text may say what a list is about.
pub fn is_topic(text: &str) -> bool {
    is_among(TOPIC, text) || text.ends_with('s') || sounds_like_title(text)
}
