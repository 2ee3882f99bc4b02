"""The names of NTU RGB+D 120's actions, in order. NTU RGB+D has the first 60."""

from skeleton_zoo.datasets.benchmarks.benchmark import names

CLASSES = names("""
    drink water, eat meal, brush teeth, brush hair, drop, pick up, throw, sit down, stand up, clap, read, write,
    tear up paper, put on jacket, take off jacket, put on a shoe, take off a shoe, put on glasses, take off glasses,
    put on a hat, take off a hat, cheer up, wave hand, kick something, reach into pocket, hop on one foot, jump up,
    phone call, play with phone or tablet, type on a keyboard, point to something, take a selfie, check time from watch,
    rub two hands together, nod head or bow, shake head, wipe face, salute, put palms together, cross hands in front,
    sneeze or cough, stagger, fall down, touch head, touch chest, touch back, touch neck, nausea or vomiting, fan self,
    punch or slap other person, kick other person, push other person, pat other person on back,
    point finger at other person, hug other person, give something to other person, touch pocket of other person,
    shake hands, walk towards each other, walk apart from each other,

    put on headphones, take off headphones, shoot at the basket, bounce ball, tennis bat swing,
    juggle table tennis ball, hush, flick hair, thumb up, thumb down, make ok sign, make victory sign, staple book,
    count money, cut nails, cut paper, snap fingers, open bottle, sniff, squat down, toss a coin, fold paper,
    ball up paper, play magic cube, apply cream on face, apply cream on hand, put on bag, take off bag,
    put something into a bag, take something out of a bag, open a box, move heavy objects, shake fist, throw up hat,
    both hands up, cross arms, arm circles, arm swings, run on the spot, butt kicks, cross toe touch, side kick, yawn,
    stretch oneself, blow nose, hit other person with something, wield knife towards other person,
    knock over other person, grab stuff of other person, shoot at other person with a gun, step on foot, high five,
    cheers and drink, carry something with other person, take a photo of other person, follow other person,
    whisper to other person, exchange things with other person, support somebody with hand, rock paper scissors""")
