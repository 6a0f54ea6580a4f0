"""How a contract tells `theorems check PATH` what its implementations look like.

A sign is a list of terms with spaces between them. `a|b` holds if either does, and `a&b` if both
do. A term is a deed, such as `leaves-out` (`conformance.discovery.deeds` has them all), or words
with the place where one must stand, such as `named:jackknife,jk`. `boot*` is any that starts so.

    named    the name of the routine or of its class    takes    its parameters
    sets     the variables that it assigns              returns  what it returns
    calls    what it calls, by the whole last name      offers   the methods of its class
    uses     any name in its code                       says     any text, and its file's name

Whatever shows a sign is run, and is held to the contract. So a sign always includes a deed.
"""

from dataclasses import dataclass
from typing import Literal

# What takes the place of the data of top-level code: one sample, two samples, features and labels
# to train on or to cut into folds, noise for the file that it loads, or the terms of one formula.
Feed = Literal["sample", "samples", "examples", "folds", "noise", "terms"]


@dataclass(frozen=True)
class Sign:
    needs: str  # all of these terms
    never: str = ""  # none of these
    feed: Feed | None = None  # set if top-level code is lifted, around the first term of `needs`
    fallback: bool = False  # its doubts are left out where another contract has a verdict
    # Code that leaves the work to another routine is checked too, if it does one of these itself.
    adds: str = ""


# No contract is about code that shows one of these.
NEVER = ("acts", "handles-records")

_SPREAD = "spreads|inflates"
_JACKKNIFE = "jack,jackk*,jackn*,jk,jknife"

_BOOT = "boot*,bs,resampl*"
_REPLICATES = "takes:replicate*,reps,boot*,theta*,estimates,resampled,resamples,distribution"
_ERROR = "se,sem,sd,std*,var*,bias,err*,sigma,uncertainty"
_NO_BOOTSTRAP = (
    "fits simulates says:percolat*,coupon* uses:lr,learningrate,epoch*,grad*,gradient* "
    "named:plot*,test,pvalue,pval*,permut*"
)

_FOLDS = "fold*,kfold*,cv,xval*,crossval*,loo,loocv,leaveone"
_IN_TIME = (
    "named:walk*,forward,rolling,expanding,sliding,timeseries,ts,temporal,purged,chrono*,backtest*"
    "|says:expanding,walkforward,forwardchain*,rollingorigin|takes:gap,embargo,horizon"
)
_SPLITTERS = "calls:KFold,StratifiedKFold,GroupKFold,TimeSeriesSplit,ShuffleSplit,LeaveOneOut"
_SEARCH = (
    "named:fit,predict&uses:self "
    "named:tune,tuning,select*,best,search,grid,plot*,choose,find,optim*,curve,compare"
)

_PLUS = "named:plus|uses:gamma,noinf*,overfit*,relative"
_FIT = "l,ll*,log*,ln*,*likel*,nll,rss,sse,ssr,mse,resid*,chi*,deviance"
_SIZE = "uses:k,p,d,m,df,dof,*param*,npar*,*free,coef*,*features,order,degree,dim*,*vars,predictors"
_NO_CRITERION = "fits calls:upper,strip,match,startswith named:plot*,weight*,delta,select*,best"

_NO_PERCEPTRON = (
    "hinges calls:exp,tanh,sigmoid,softmax,relu,backward "
    "uses:svm,hinge,pegasos,winnow,kernel*,dual,voted,averag*,avg,hidden,layer*,backprop*,adaline "
    "named:multi*,mlp,structured,margin,plot*,passive,logistic,regress*"
)
_LEARNS = (
    "says:perceptron*,pla,pocket*,epoch*,train,training,lr,learningrate,mistakes,misclass*,predict"
    " is-short|says:perceptron*,pla,pocket*"
    " uses:w,ws,weight*,theta*,coef*,beta|says:perceptron*,neuron*"
)
_POCKET = "named:pocket*|sets:pocket*,best|keeps-best"
_REGRESSION = (
    "calls:*Regressor,*Regressor*,LinearRegression,Ridge,RidgeCV,Lasso,LassoCV,ElasticNet,SVR,OLS"
    "|calls:polyfit,mean_squared_error,mean_absolute_error,r2_score|uses:mse,rmse,mae"
)
_EXAMPLES = "takes:x,features,data,inputs takes:y,labels,target*"
_MODEL = "model,estimator,clf,classifier,learner,algorithm"
_GIVEN_A_MODEL = f"takes:{_MODEL},test,train,val"
_DEEP = "calls:backward,compile,Sequential,DataLoader"


def _jackknife(needs: str, feed: Feed | None = None) -> Sign:
    never = "fits predicts resamples cubes simulates named:accel*,plot*,encod*,target,knn,kde"
    return Sign(needs, never, feed, adds=_SPREAD)


def _bootstrap(needs: str, never: str = "", feed: Feed | None = "sample") -> Sign:
    return Sign(needs, f"{_NO_BOOTSTRAP} {never}", feed, adds="spreads")


def _criterion(names: str, others: str) -> tuple[Sign, ...]:
    never = f"{_NO_CRITERION} named:{others}"
    return (
        Sign(f"penalises named:{names} uses:{_FIT},y,model,fit* {_SIZE}", never),
        Sign(f"penalises returns:{names} uses:{_FIT} {_SIZE}", never),
        Sign(f"penalises says:{names} takes:{_FIT} {_SIZE}", never),
        Sign(f"penalises named:{names} takes:{_FIT}", f"named:{others},delta", "terms"),
    )


SIGNS: dict[str, tuple[Sign, ...]] = {
    "jackknife": (
        _jackknife(
            "deletes inflates is-short spreads|uses:bias "
            "uses:mean*,avg,average,variance,std*,se,bias",
            "sample",
        ),
        _jackknife(f"leaves-out named:{_JACKKNIFE} deletes|aggregates"),
        _jackknife(f"deletes says:{_JACKKNIFE},pseudovalue* summarises", "sample"),
        _jackknife(f"leaves-out says:{_JACKKNIFE},loo,leaveone {_SPREAD}", "sample"),
        _jackknife("leaves-out named:loo,leaveone,deleteone summarises"),
        _jackknife(f"{_SPREAD} named:{_JACKKNIFE} aggregates"),
    ),
    "bootstrap": (
        _bootstrap(f"resamples&repeats summarises spreads&is-short|says:{_BOOT}", "bounds tallies"),
        _bootstrap(f"draws&repeats summarises named:{_BOOT}", "bounds", feed=None),
        _bootstrap(f"draws&repeats spreads says:{_BOOT} returns:{_ERROR}", "named:ci,interval*"),
        _bootstrap(f"draws&repeats spreads says:{_BOOT}", "bounds tallies"),
        _bootstrap(f"spreads named:boot* {_REPLICATES}", "bounds", feed=None),
    ),
    "interval": (
        Sign(
            "resamples&repeats bounds summarises is-short", _NO_BOOTSTRAP, "sample", adds="bounds"
        ),
        Sign(f"draws&repeats bounds says:{_BOOT}", _NO_BOOTSTRAP, "sample", adds="bounds"),
        Sign(f"bounds says:boot* named:ci,interval* {_REPLICATES}", _NO_BOOTSTRAP, adds="bounds"),
    ),
    "permutation-test": (
        Sign(
            "shuffles&loops|shuffles&repeats|calls:permuted tallies says:permut*,shuffl*,randomi* "
            "uses:p,pval*,null,obs,observed&is-short|says:pval*,significan*|named:permut*,perm",
            "fits simulates resamples named:plot*,importance*",
            "samples",
            adds="tallies",
        ),
        Sign("tallies named:permut*,randomi*,flip* named:test,p,pval*,paired", "fits named:plot*"),
    ),
    "k-fold": (
        Sign(
            f"partitions named:{_FOLDS},split*,partition*|returns:fold* says:{_FOLDS},nsplits"
            " says:folds,kfold*,nsplits,cv,cross*,train*,test*,valid*"
            " takes:k,*fold*,*splits,cv,parts|named:kfold*,folds",
            f"fits predicts scores {_SPLITTERS} {_IN_TIME} named:plot*,unfold*,phase"
            " named:shufflesplit*,montecarlo,holdout takes:testsize,trainsize,ratio,frac*",
        ),
        Sign(
            "loops takes:group*,cluster*,subject* named:fold*,kfold*,logo,leave*",
            f"fits predicts scores spreads summarises {_SPLITTERS} {_IN_TIME} named:plot*",
        ),
    ),
    "time-series-split": (
        Sign(
            f"partitions {_IN_TIME} named:split*,{_FOLDS}|uses:train*&uses:test*,val*",
            f"fits predicts scores {_SPLITTERS} named:plot*,purged",
        ),
        Sign(
            f"loops {_IN_TIME} named:{_FOLDS},split*,origin*|takes:trainsize,trainwindow",
            f"fits predicts scores summarises {_SPLITTERS} named:plot*",
        ),
    ),
    "cross-validation": (
        Sign(
            f"fits loops partitions|leaves-out|holds-out says:{_FOLDS} "
            f"named:{_FOLDS},valid*,eval*|takes:k,*fold*,*splits,cv",
            f"calls:cross_val_score,GridSearchCV resamples {_DEEP} {_SEARCH} {_IN_TIME} "
            "returns:best",
        ),
        Sign(
            f"refits predicts calls:array_split|deletes takes:{_MODEL}",
            f"resamples searches {_DEEP} {_SEARCH} returns:best named:importance,influence,cook*",
        ),
        Sign(
            f"refits predicts partitions says:{_FOLDS} calls:fit",
            f"{_SPLITTERS} calls:cross_val_score resamples searches {_DEEP}",
            "folds",
        ),
    ),
    "point632": (
        Sign("blends uses:train*,resub*,apparent uses:oob,boot*,test*,out", _PLUS),
        Sign("blends says:632 takes:method,plus"),
        Sign("blends says:632", _PLUS),
        Sign("blends takes:train*,resub*,apparent,oob,boot*", _PLUS, "terms"),
    ),
    "point632-plus": (Sign(f"blends says:632 {_PLUS}", "takes:method,plus"),),
    "bias-variance": (
        Sign(
            "squares-bias uses:var,variance* uses:pred*,fit*,hat|named:decomp*,biasvar*",
            f"{_DEEP} named:plot*",
        ),
        Sign(
            "squares-bias returns:bias* returns:var,variance*", f"{_DEEP} draws leaves-out inflates"
        ),
        Sign("summarises named:bias named:var* predicts|takes:pred*", f"{_DEEP} named:plot*"),
        Sign("summarises named:decomp* returns:bias* returns:var*", f"{_DEEP} named:plot*"),
    ),
    "aic": _criterion("aic,aics,akaike", "aicc,c,qaic,corrected,small,caic,bic,schwarz"),
    "aicc": (
        *_criterion("aicc", "bic")[:2],
        Sign("penalises named:aicc|named:aic,akaike&named:corrected,small", _NO_CRITERION),
        Sign("penalises named:ai named:cc", _NO_CRITERION),  # the words of `AICc`
    ),
    "bic": _criterion("bic,bics,schwarz,sbc", "aic,aicc,akaike"),
    "perceptron": (
        Sign(f"corrects-mistakes iterates {_LEARNS}", f"{_NO_PERCEPTRON} {_POCKET}", "examples"),
        Sign("adjusts iterates named:perceptron*,pla", f"{_NO_PERCEPTRON} {_POCKET}"),
    ),
    "pocket": (
        Sign(f"corrects-mistakes iterates {_LEARNS} {_POCKET}", _NO_PERCEPTRON),
        Sign(f"adjusts iterates branches {_POCKET} says:pocket*", _NO_PERCEPTRON),
    ),
    "bagging": (
        Sign(
            "draws fits repeats says:bag*,ensemble*,members|offers:predict* resamples|named:bag*",
            "blends reweights squares-bias bounds named:plot*,boost*,ada*,ransac",
        ),
    ),
    "adaboost": (
        Sign(
            "reweights iterates says:ada,*boost*,stump*,weaklearner*,weakclass*,samme",
            f"{_DEEP} calls:*Regressor named:regress*,gradient,r2,plot*",
        ),
    ),
    "evaluation": (
        Sign(
            f"fits scores holds-out calls:fit,fit_*,train*,cross_val* {_EXAMPLES}",
            f"{_REGRESSION} {_DEEP} blends squares-bias {_SEARCH} {_GIVEN_A_MODEL}",
            fallback=True,
            adds="takes:x,features,data,inputs",
        ),
        Sign(
            f"scores partitions loops {_EXAMPLES} named:{_FOLDS},accuracy,eval*",
            f"{_REGRESSION} {_DEEP} {_SEARCH} {_GIVEN_A_MODEL}",
            fallback=True,
            adds="takes:x,features,data,inputs",
        ),
        Sign(
            "fits scores holds-out calls:fit,fit_*,train*,cross_val*",
            f"{_REGRESSION} {_DEEP}",
            "noise",
            fallback=True,
        ),
    ),
}
