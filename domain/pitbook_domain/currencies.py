"""The currencies that the book knows, by their decimals.

Codes are only ever added, and no code's decimals ever fall: a feed that was taken stays taken.
This table gives the scale of new tables and cage exchanges. What is stored carries its own.
"""

# ISO 4217, list one, as published on 2026-01-01.
_CURRENT = {
    0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
    2: """
        AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BMD BND BOB BOV BRL BSD BTN BWP BYN BZD
        CAD CDF CHE CHF CHW CNY COP COU CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP
        GEL GHS GIP GMD GTQ GYD HKD HNL HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK
        LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MXV MYR MZN NAD NGN NIO
        NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP SLE SOS
        SRD SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS UAH USD USN UYU UZS VED VES WST
        XAD XCD XCG YER ZAR ZMW ZWG
    """,
    3: "BHD IQD JOD KWD LYD OMR TND",
    4: "CLF UYW",
}
# Metals, funds and test codes, for which ISO 4217 gives no minor unit.
_WITHOUT_MINOR_UNIT = {2: "XAG XAU XBA XBB XBC XBD XDR XPD XPT XSU XTS XUA XXX"}
# Withdrawn codes, and a few that ISO never had, such as CNH.
_OTHER = {
    0: "ADP BYR ESP ITL LUF MGF MRO SLL STD TMM TRL ZMK ZWD",
    2: """
        AFA ALK ANG AOK AON AOR ARA ARL ARM ARP ATS AZM BAD BAN BEC BEF BEL BGL BGM BGN BGO BOL
        BOP BRB BRC BRE BRN BRR BRZ BUK BYB CLE CNH CNX CSD CSK CUC CYP DDM DEM ECS ECV EEK ESA
        ESB FIM FRF GEK GHC GNS GQE GRD GWE GWP HRD HRK IEP ILP ILR ISJ KRH KRO LTL LTT LUC LUL
        LVL LVR MAF MCF MDC MKN MLF MTL MTP MVP MXP MZE MZM NIC NLG PEI PES PLZ PTE RHD ROL RUR
        SDD SDP SIT SKK SRG SUR TJR TPE UAK UGS USS UYP VEB VEF VNN XEU XFO XFU XRE YDD YUD YUM
        YUN YUR ZAL ZRN ZRZ ZWL ZWR
    """,
}
_CRYPTO = {8: "BTC ETH LTC USDC USDT"}

DECIMALS: dict[str, int] = {
    code: decimals
    for group in (_CURRENT, _WITHOUT_MINOR_UNIT, _OTHER, _CRYPTO)
    for decimals, codes in group.items()
    for code in codes.split()
}
