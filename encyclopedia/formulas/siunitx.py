"""The numbers and units of siunitx, as it prints them by default."""

import re

from encyclopedia.errors import ReadError
from encyclopedia.formulas.conditionals import State
from encyclopedia.formulas.tokens import Stream, joined, tokenize, unspaced

_SINGLE, _RANGES = ("\\SI", "\\qty", "\\num"), ("\\SIrange", "\\qtyrange", "\\numrange")
_LISTS, _PRODUCTS = ("\\SIlist", "\\qtylist", "\\numlist"), ("\\qtyproduct", "\\numproduct")
COMMANDS = (*_SINGLE, *_RANGES, *_LISTS, *_PRODUCTS, "\\si", "\\unit", "\\ang", "\\tablenum")


def _table(pairs: str) -> dict[str, str]:
    """Return the symbols of "name=symbol" pairs, by command. A name alone is its own symbol."""
    return {"\\" + pair.split("=")[0]: pair.split("=")[-1] for pair in pairs.split()}


_PREFIXES = _table(
    "quecto=q ronto=r yocto=y zepto=z atto=a femto=f pico=p nano=n micro=μ milli=m centi=c deci=d"
    " deca=da deka=da hecto=h kilo=k mega=M giga=G tera=T peta=P exa=E zetta=Z yotta=Y ronna=R"
    " quetta=Q kibi=Ki mebi=Mi gibi=Gi tebi=Ti pebi=Pi exbi=Ei zebi=Zi yobi=Yi"
)
_UNITS = _table(
    "ampere=A candela=cd kelvin=K kilogram=kg gram=g metre=m meter=m mole=mol second=s becquerel=Bq"
    " degreeCelsius=°C celsius=°C coulomb=C farad=F gray=Gy hertz=Hz henry=H joule=J katal=kat"
    " lumen=lm lux=lx newton=N ohm=Ω pascal=Pa radian=rad siemens=S sievert=Sv steradian=sr tesla=T"
    " volt=V watt=W weber=Wb astronomicalunit=au bel=B dalton=Da day=d decibel=dB degree=°"
    " electronvolt=eV hectare=ha hour=h litre=L liter=L arcminute=′ minute=min arcsecond=″ neper=Np"
    r" tonne=t percent=\% bit byte=B angstrom=Å bar barn=b knot=kn mmHg atomicmassunit=u"
    " fg pg ng ug=μg mg g kg pm nm um=μm mm cm dm m km as fs ps ns us=μs ms s fmol pmol nmol"
    " umol=μmol mmol mol kmol pA nA uA=μA mA A kA ul=μl ml l hl uL=μL mL L hL mHz Hz kHz MHz"
    " GHz THz GW J"
    " mN N kN MN Pa kPa MPa GPa mohm=mΩ kohm=kΩ Mohm=MΩ pV nV uV=μV mV V kV nW uW=μW mW W kW MW"
    " uJ=μJ mJ kJ eV meV keV MeV GeV TeV kWh F fF pF nF uF=μF H mH uH=μH C nC mC uC=μC K dB T mT"
)
_POWERS = {"\\square": "2", "\\cubic": "3", "\\squared": "2", "\\cubed": "3"}
_DIGITS = r"\d+(?:[.,]\d*)?|[.,]\d+"
_NUMBER = (
    r"(?P<sign>(?:[<>=]|\\(?:approx|sim|[lg]eq?|ll|gg))?(?:[-+]|\\pm|\\mp)?)"
    rf"(?P<value>{_DIGITS})?(?P<compact>\([\d.]+\))?(?:\\pm(?P<error>{_DIGITS}))?"
    r"(?:[eEdD](?P<exponent>[-+]?\d{1,9}))?"
)
_CHANGES_DIGITS = (
    r"round-|drop-|exponent-mode|fixed-exp|scientific-n|prefix(?:-mode|es)|exponent-base"
)


def as_tex(command: str, stream: Stream, state: State) -> str:
    if option := re.search(_CHANGES_DIGITS, joined(stream.optional() or [])):
        raise ReadError(f'the option "{option[0]}..." of {command} is not applied')
    if command in ("\\si", "\\unit"):
        return _unit(stream.argument(), state)
    count = 2 if command in _RANGES else 1
    written = ";".join(joined(state.expanded(stream.argument())) for _ in range(count))
    if command == "\\ang":
        parts = zip(written.split(";"), [r"^{\circ}", "'", "''"], strict=False)
        return "".join(number(part) + mark for part, mark in parts if part.strip())
    has_unit = "num" not in command
    before = joined(stream.optional() or []) if command == "\\SI" else ""
    unit = _unit(stream.argument(), state) if has_unit else ""
    *others, last = (before + _quantity(one, unit) for one in re.split(r";|(?<!appro)x", written))
    if "x" in written.replace("approx", ""):
        return r" \times ".join([*others, last])
    word = "to" if command in _RANGES else "and"
    return r"\text{, }".join(others) + rf"\text{{ {word} }}{last}" if others else last


def as_words(tex: str) -> str:
    """Return a quantity as running text, or "" if it needs a formula."""
    words = re.sub(r"\\(?:mathrm|text)\{([^{}]*)\}", r"\1", tex).replace("{,}", ",")
    return words.replace("-", "−") if re.fullmatch(r"(?:[^\\^_{'<>]|\\[,%])*", words) else ""


def is_number(written: str) -> bool:
    return bool(_parsed(written))


def _parsed(written: str) -> re.Match[str] | None:
    plain = re.sub(r"\s|\\,", "", written).replace("+-", "\\pm").replace("±", "\\pm")
    found = re.fullmatch(_NUMBER, plain)
    return found if found and (found["value"] or found["exponent"]) else None


def number(written: str, *, before_unit: bool = False) -> str:
    if not (found := _parsed(written)):
        raise ReadError(f'"{written.strip()[:40]}" is no number that siunitx reads')
    value = _grouped(found["value"] or "") + (found["compact"] or "")
    if found["error"]:
        value += r" \pm " + _grouped(found["error"])
    sign = found["sign"] + (" " if "\\" in found["sign"] else "")
    if found["error"] and (before_unit or found["exponent"]):
        sign, value = "", f"({sign}{value})"
    if found["exponent"]:
        value += (r" \times " if value else "") + f"10^{{{int(found['exponent'])}}}"
    return sign + value


def _grouped(digits: str) -> str:
    whole, mark, part = [*re.split(r"([.,])", digits), "", ""][:3]
    if len(whole) > 4:
        whole = ",\\".join(re.findall(".{1,3}", whole[::-1]))[::-1]
    if len(part) > 4:
        part = "\\,".join(re.findall(".{1,3}", part))
    return f"{whole or 0}{'{,}' if mark == ',' else mark}{part}" if part else whole


def _quantity(written: str, unit: str) -> str:
    if not written.strip():
        return unit
    space = "" if unit in ("", *(rf"\mathrm{{{mark}}}" for mark in "°′″")) else r"\,"
    return number(written, before_unit=bool(unit)) + space + unit


def _unit(tokens: list[str], state: State) -> str:
    stream, parts = Stream(tokens), list[str]()
    for _ in range(1000):
        if not (token := stream.take()):
            return _interpreted(parts) or _literal(parts)
        if token in ("\\tothe", "\\raiseto", "\\of"):
            parts.append(f"{token} {joined(state.expanded(stream.argument()))}")
        elif _is_known(token) or not (macro := state.meaning(token)):
            parts += [] if token.isspace() else [token]
        elif any(map(_is_known, body := tokenize(macro.body))):
            stream.push(body)
        else:
            parts.append(f"\\symbol {joined(state.expanded([token]))}")
    raise ReadError("a unit expands without end", "check its definition")


def _is_known(token: str) -> bool:
    return token in _UNITS or token in _PREFIXES or token in _POWERS or token == "\\per"


def _interpreted(parts: list[str]) -> str:
    """Return a unit as TeX, or "" unless it is all made of siunitx's commands."""
    units: list[list[str]] = []  # each as its symbol, its sign and its power
    prefix = sign = power = ""
    for part in parts:
        command, _, value = part.partition(" ")
        if command in _PREFIXES:
            prefix += _PREFIXES[command]
        elif command == "\\per":
            sign = "-"
        elif command in ("\\square", "\\cubic", "\\raiseto"):
            power = _POWERS.get(command, value)
        elif command in ("\\squared", "\\cubed", "\\tothe") and units:
            units[-1][2] = _POWERS.get(command, value)
        elif command == "\\of" and units:
            units[-1][0] += rf"_{{\mathrm{{{value}}}}}"
        elif command in _UNITS or command == "\\symbol":
            units.append([rf"\mathrm{{{prefix}{_UNITS.get(command, value)}}}", sign, power])
            prefix = sign = power = ""
        else:
            return ""
    if prefix or sign or power:
        return ""
    return r"\,".join(
        f"{symbol}^{{{(sign + (power or '1')).removeprefix('--')}}}" if sign or power else symbol
        for symbol, sign, power in units
    )


def _literal(parts: list[str]) -> str:
    shown = {**_PREFIXES, **_UNITS, "\\per": "/", "~": r"\,", "\\squared": "^2", "\\cubed": "^3"}
    pieces, depth = [], 0
    for part in unspaced(parts):
        if part in ("\\square", "\\cubic"):
            raise ReadError(f"{part} stands before a unit that is written in letters")
        depth += (part == "{") - (part == "}")
        piece = r"\," if part == "." and not depth else shown.get(part, part)
        pieces.append(re.sub(r"\\tothe (.*)", r"^{\1}", piece).removeprefix("\\symbol "))
    return rf"\mathrm{{{joined(pieces)}}}" if pieces else ""
